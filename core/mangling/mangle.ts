/** Itanium mangling of OpenCL builtins: `mangle('fract', ['float4', 'global float4*'])` is `_Z5fractDv4_fPU3AS1S_`. */
import { parseSourceType, SCALARS, type SourcePointer, type SourceType } from './source-type.ts';

/**
 * How substitutions are numbered. In OpenCL C, clang counts the pointee of a private pointer as a qualified type
 * although it spells no qualifier. C++ and the SPIR-V translator do not.
 */
export type ManglingStyle = 'opencl' | 'itanium';

export const usualStyle = (name: string): ManglingStyle => (name.startsWith('__spirv_') ? 'itanium' : 'opencl');

function qualifiers({ addressSpace, isRestrict, isVolatile, isConst }: SourcePointer): string {
  const space = addressSpace ? `U${lengthPrefixed(`AS${addressSpace}`)}` : '';
  return `${space}${isRestrict ? 'r' : ''}${isVolatile ? 'V' : ''}${isConst ? 'K' : ''}`;
}

const lengthPrefixed = (name: string): string => `${name.length}${name}`;

/** A piece of a name, in full and with substitutions. */
type Piece = readonly [full: string, short: string];

class Mangler {
  private readonly candidates = new Map<string, number>();

  constructor(private readonly style: ManglingStyle) {}

  list(types: readonly SourceType[]): Piece {
    const pieces = types.map((type) => this.type(type));
    return types.length
      ? [pieces.map(([full]) => full).join(''), pieces.map(([, short]) => short).join('')]
      : ['v', 'v'];
  }

  private type(type: SourceType): Piece {
    switch (type.kind) {
      case 'scalar':
        return [SCALARS[type.name][0], SCALARS[type.name][0]];
      case 'named':
        return this.candidate(lengthPrefixed(type.name), ['', '']);
      case 'vector':
        return this.candidate(`Dv${type.length}_`, this.type(type.element));
      case 'atomic':
        return this.candidate('U7_Atomic', this.type(type.element));
      case 'pointer': {
        const prefix = qualifiers(type);
        const bare = this.type(type.pointee);
        const pointee = prefix || this.style === 'opencl' ? this.candidate(prefix, bare) : bare;
        return this.candidate(type.isReference ? 'R' : 'P', pointee);
      }
      case 'block': {
        const [result, params] = [this.type(type.result), this.list(type.params)];
        const body: Piece = [`${result[0]}${params[0]}E`, `${result[1]}${params[1]}E`];
        return this.candidate('U13block_pointer', this.candidate('F', body));
      }
    }
  }

  /** A repeated type has only repeated parts, so spelling those first adds no candidate. */
  private candidate(prefix: string, [inner, short]: Piece): Piece {
    const full = `${prefix}(${inner})`;
    const index = this.candidates.get(full);
    if (index !== undefined) return [full, `S${index ? (index - 1).toString(36).toUpperCase() : ''}_`];
    this.candidates.set(full, this.candidates.size);
    return [full, prefix + short];
  }
}

/** A parameter given as text goes through `parseSourceType`. */
export function mangle(name: string, params: readonly (SourceType | string)[], style = usualStyle(name)): string {
  const types = params.map((param) => (typeof param === 'string' ? parseSourceType(param) : param));
  return `_Z${lengthPrefixed(name)}${new Mangler(style).list(types)[1]}`;
}
