import { DOUBLE, type Instruction, service } from 'passmill';
import { Driver, IgcMetadata, Platform, Regkeys } from '../../services/index.ts';

export const usesDouble = (instruction: Instruction): boolean =>
  instruction.type.scalar === DOUBLE || instruction.operands.some(({ type }) => type.scalar === DOUBLE);

/** How much of `double` is done in software. */
@service({ name: 'igc-fp64-emulation', inject: [Platform, Driver, Regkeys, IgcMetadata] })
export class Fp64Emulation {
  constructor(
    private readonly platform: Platform,
    private readonly driver: Driver,
    private readonly regkeys: Regkeys,
    private readonly metadata: IgcMetadata,
  ) {}

  get isFull(): boolean {
    const { platform, regkeys } = this;
    return (
      regkeys.get('ForceDPEmulation') ||
      (this.driver.isOpenCl && regkeys.get('EnableDPEmulation') && !platform.hasFp64) ||
      (this.metadata.module.compOpt.FP64GenEmulationEnabled && platform.canEmulateFp64)
    );
  }

  /** Conversions and comparisons, but no arithmetic. */
  get hasConversions(): boolean {
    return this.metadata.module.compOpt.FP64GenConvEmulationEnabled && this.platform.canEmulateFp64;
  }
}
