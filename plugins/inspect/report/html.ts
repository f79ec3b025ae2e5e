/** The page: one file that loads nothing. All that comes from the IR is in its JSON, which the script shows as text. */
import { createHash } from 'node:crypto';
// oxlint-disable-next-line import/default -- the build makes it
import script from '../page/main.ts?page-asset';
import style from '../page/style.css?page-asset';
import type { Report } from './data.ts';

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export const pageOf = (report: Report): string => `<!doctype html>
<!-- Written by passmill. The script holds jsdiff (BSD-3-Clause) and dagre (MIT). -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}">
<title>passmill report</title>
<style>${style}</style>
<body>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
