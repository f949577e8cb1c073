declare module 'kafkajs-snappy' {
  export default function codec(): object;
}
