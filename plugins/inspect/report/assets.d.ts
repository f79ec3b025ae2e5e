/** See scripts/page-assets.ts. */
declare module '*?page-asset' {
  const text: string;
  export default text;
}
