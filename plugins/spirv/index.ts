/** Makes SPIR-V a format of the main driver: `passmill -my-pass in.spv -o out.spv`. */
import { definePlugin } from 'passmill';
import { formatOf, FORMS, SPIRV_OPTIONS } from './formats.ts';

export default definePlugin({ name: 'spirv', apiVersion: 1, formats: FORMS.map(formatOf), options: SPIRV_OPTIONS });
