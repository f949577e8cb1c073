/** Hears how many events a stage of a long command has been through. */
export type OnStage = (stage: string, count: number) => void;
