/** Lowering for Vulkan shaders. */
import { definePlugin } from 'passmill';
import { Structurize } from './control-flow/structurize.ts';

export default definePlugin({ name: 'vulkan', apiVersion: 1, prefix: 'vulkan-', passes: [Structurize] });
