/** Tools for finding out what a pipeline did. They hook into every command, and are loaded only when a flag names one. */
import { definePlugin } from 'passmill';
import { Bisecting } from './bisect.ts';
import { DotCfg } from './dot-cfg.ts';
import { Recording } from './report/recording.ts';

export default definePlugin({ name: 'inspect', apiVersion: 1, passes: [DotCfg], instruments: [Bisecting, Recording] });
