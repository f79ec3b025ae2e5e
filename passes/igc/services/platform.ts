import { type Option, option, options, type OptionsOf, service, UserError } from 'passmill';

/** Render cores, oldest first. */
const CORES = ['gen12lp', 'xe-hp', 'xe-hpg', 'xe-hpc', 'xe2', 'xe3', 'xe3p'] as const;
export type Core = (typeof CORES)[number];

/** Products as `-platform...` spells them, in the order of IGC's product families. */
const PRODUCTS = {
  tgllp: { core: 'gen12lp', title: 'Tiger Lake, the default' },
  adls: { core: 'gen12lp', title: 'Alder Lake S' },
  adlp: { core: 'gen12lp', title: 'Alder Lake P' },
  adln: { core: 'gen12lp', title: 'Alder Lake N' },
  dg1: { core: 'gen12lp', title: 'DG1' },
  xehpsdv: { core: 'xe-hp', title: 'the Xe HP development vehicle' },
  dg2: { core: 'xe-hpg', title: 'DG2 (Alchemist)' },
  pvc: { core: 'xe-hpc', title: 'Ponte Vecchio' },
  mtl: { core: 'xe-hpg', title: 'Meteor Lake' },
  arl: { core: 'xe-hpg', title: 'Arrow Lake' },
  bmg: { core: 'xe2', title: 'Battlemage' },
  lnl: { core: 'xe2', title: 'Lunar Lake' },
  Ptl: { core: 'xe3', title: 'Panther Lake' },
  Nvl_Xe3g: { core: 'xe3', title: 'Nova Lake with Xe3 graphics' },
  Nvl: { core: 'xe3p', title: 'Nova Lake' },
  Cri: { core: 'xe3p', title: 'Crescent Island' },
} as const satisfies Record<string, { core: Core; title: string }>;
export type Product = keyof typeof PRODUCTS;
const PRODUCT_NAMES = Object.keys(PRODUCTS) as Product[];

export const PlatformOptions = options({
  ...(Object.fromEntries(
    PRODUCT_NAMES.map((name) => [name, option.switch(`platform${name}`, `Compile for ${PRODUCTS[name].title}`)]),
  ) as Record<Product, Option<boolean>>),
  revision: option.string('rev-id', undefined, "The Intel GPU's stepping, on which no pass depends", 'ID'),
  device: option.string('device-id', undefined, "The Intel GPU's PCI device, on which no pass depends", 'ID'),
});

/** The Intel GPU to compile for. Passes ask for a capability, not for a product. */
@service({ name: 'igc-platform', inject: [PlatformOptions] })
export class Platform {
  readonly product: Product;
  readonly core: Core;

  constructor(given: OptionsOf<typeof PlatformOptions>) {
    const chosen = PRODUCT_NAMES.filter((name) => given[name]);
    if (chosen.length > 1) throw new UserError(`give only one of -platform${chosen.join(' and -platform')}`);
    this.product = chosen[0] ?? 'tgllp';
    this.core = PRODUCTS[this.product].core;
  }

  isProductAtLeast(product: Product): boolean {
    return PRODUCT_NAMES.indexOf(this.product) >= PRODUCT_NAMES.indexOf(product);
  }

  isCoreAtLeast(core: Core): boolean {
    return CORES.indexOf(this.core) >= CORES.indexOf(core);
  }

  /** The size of a register. */
  get grfBytes(): number {
    return this.isCoreAtLeast('xe-hpc') ? 64 : 32;
  }

  /** Typed reads can decode every image format, so that read-write images need not go through the sampler. */
  get hasFullTypedReads(): boolean {
    return this.isCoreAtLeast('xe-hp');
  }

  get hasRegionGroups(): boolean {
    return this.isCoreAtLeast('xe3p');
  }

  get minSimdWidth(): number {
    return this.grfBytes / 4;
  }

  get hasFp64(): boolean {
    return this.core !== 'gen12lp' && this.product !== 'dg2';
  }

  /** The build options may ask for `double` in software. */
  get canEmulateFp64(): boolean {
    return this.product === 'dg2';
  }

  /** The hardware numbers the threads of a work-group and computes their local ids. */
  get hasHardwareLocalIds(): boolean {
    return this.isProductAtLeast('xehpsdv');
  }

  get hasNamedBarriers(): boolean {
    return this.isCoreAtLeast('xe-hpc');
  }

  get maxWorkGroupSize(): number {
    return this.isProductAtLeast('xehpsdv') ? 1024 : 448;
  }

  /** The numbers of registers that a thread can have, in ascending order. */
  get grfCounts(): readonly number[] {
    if (this.core === 'gen12lp') return [128];
    if (!this.isCoreAtLeast('xe3')) return [128, 256];
    return [32, 64, 96, 128, 160, 192, 256, ...(this.core === 'xe3p' ? [512] : [])];
  }
}

export const DriverOptions = options({
  ocl: option.switch('ocl', "Assume the capabilities of Intel's OpenCL driver"),
  neo: option.switch('neo', "Assume the capabilities of Intel's compute runtime"),
});

/** What the graphics driver supports. Without `-ocl` or `-neo` it is a generic one. */
@service({ name: 'igc-driver', inject: [DriverOptions] })
export class Driver {
  /** Also true of the compute runtime. */
  readonly isOpenCl: boolean;

  constructor({ ocl, neo }: OptionsOf<typeof DriverOptions>) {
    this.isOpenCl = ocl || neo;
  }
}
