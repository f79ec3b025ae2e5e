/** Random shaders that read and write memory of random types in random ways, with the bytes that they must produce. */
import {
  DataLayout,
  arrayType,
  FLOAT,
  I16,
  I32,
  I64,
  I8,
  isAggregate,
  memberCount,
  memberType,
  structType,
  type Type,
  vectorType,
} from 'passmill';
import { random } from './random.ts';
import { bind, shader } from './shader-text.ts';

const LAYOUT = DataLayout.forTriple('spirv');
const SCALARS = [I32, FLOAT, I32, FLOAT, I64, I16, I8];
/** The bytes that each load has in the log. */
const SLOT = 64;

/** A byte is undefined where nothing is known of it. */
type Bytes = (number | undefined)[];

interface Region {
  readonly pointer: string;
  readonly type: Type;
  readonly bytes: Bytes;
  readonly isWritable: boolean;
}

interface Pointer {
  readonly name: string;
  readonly region: Region;
  readonly offset: number;
}

export class RandomMemoryShader {
  /** Numbers that the shader reads at run time, so that the compiler cannot know them. */
  readonly inputs: number[] = [0];
  /** Two storage buffers, a uniform buffer, work-group memory, a private and a local variable. */
  readonly regions: Region[];
  readonly initial: Uint8Array[];
  readonly log: Bytes = [];
  readonly text: string;
  private readonly lines = [bind('in', 3), bind('log', 4, 'i8')];
  private readonly below: (limit: number) => number;

  constructor(seed: number) {
    this.below = random(seed);
    const types = Array.from({ length: 6 }, () => structType([this.type(2), this.type(2)], !this.below(8)));
    this.initial = types.map((type) => Uint8Array.from({ length: LAYOUT.allocSize(type) }, () => this.below(120)));
    const sources = types.slice(0, 3).map((type, binding) => {
      const handle = `target("spirv.VulkanBuffer", ${type}, ${binding === 2 ? '2, 0' : '12, 1'})`;
      const made = this.emit(
        `call ${handle} @llvm.spv.resource.handlefrombinding.${binding}(i32 0, i32 ${binding}, i32 1, i32 0, ptr null)`,
      );
      const call = `call ptr addrspace(11) @llvm.spv.resource.getpointer.${binding}(${handle} ${made}, i32 0)`;
      return `ptr addrspace(11) ${this.emit(call)}`;
    });
    const casts = [...sources, 'ptr addrspace(3) @shared', 'ptr addrspace(10) @own'];
    const pointers = [
      ...casts.map((source) => this.emit(`addrspacecast ${source} to ptr`)),
      this.emit(`alloca ${types[5]}`),
    ];
    this.regions = types.map((type, index) => ({
      type,
      pointer: pointers[index],
      bytes: Array.from(this.initial[index], (byte) => (index < 3 ? byte : index === 4 ? 0 : undefined)),
      isWritable: index !== 2,
    }));
    const used = [this.pick(this.regions), this.pick(this.regions), this.pick(this.regions.slice(0, 2))];
    for (let count = 3 + this.below(10); count; count--) this.step(used);
    for (const region of used) if (this.below(2)) for (let count = 4; count; count--) this.load([region]);
    const globals = `@shared = addrspace(3) global ${types[3]} poison\n@own = addrspace(10) global ${types[4]} zeroinitializer`;
    this.text = shader(`${this.lines.join('\n  ')}\n  ret void`, globals, 1);
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  private type(depth: number): Type {
    const kind = this.below(depth ? 8 : 3);
    if (kind < 2) return this.pick(SCALARS);
    if (kind < 4) return vectorType(this.pick(SCALARS), this.pick([2, 3, 4, 4, 8]));
    if (kind < 7) return arrayType(this.type(depth - 1), 2 + this.below(4));
    return structType([this.type(depth - 1), this.type(depth - 1)]);
  }

  private emit(instruction: string): string {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${instruction}`);
    return name;
  }

  private hidden(value: number): string {
    const slot = this.emit(`getelementptr i32, ptr addrspace(11) %in, i32 ${this.inputs.push(value) - 1}`);
    return this.emit(`load i32, ptr addrspace(11) ${slot}`);
  }

  private index(value: number): string {
    if (this.below(2)) return `i32 ${value}`;
    return this.below(2) ? `i32 ${this.hidden(value)}` : `i64 ${this.emit(`sext i32 ${this.hidden(value)} to i64`)}`;
  }

  /** Goes down to a member, spelling each step with its type, as a flat step or in bytes. */
  private member(region: Region): [Pointer, Type] {
    let { pointer: name, type } = region;
    let offset = 0;
    while (type === region.type || (isAggregate(type) ? this.below(8) : memberCount(type) && !this.below(3))) {
      const index = this.below(memberCount(type));
      const [inner, bytes] = [memberType(type, index)!, LAYOUT.memberOffset(type, index)];
      const style = this.below(3);
      if (type.kind === 'struct' && style) name = this.emit(`getelementptr ${type}, ptr ${name}, i32 0, i32 ${index}`);
      else if (style) name = this.emit(`getelementptr ${inner}, ptr ${name}, ${this.index(index)}`);
      else name = this.emit(`getelementptr i8, ptr ${name}, ${this.below(4) ? `i32 ${bytes}` : this.index(bytes)}`);
      [type, offset] = [inner, offset + bytes];
    }
    return [{ name, region, offset }, type];
  }

  private anywhere(region: Region, size: number): Pointer | undefined {
    if (size > region.bytes.length) return undefined;
    const unit = this.pick([1, 2, 4, 4, 4, 8, 12]);
    const steps = this.below(Math.floor((region.bytes.length - size) / unit) + 1);
    const beyond = this.below(3);
    const far = this.emit(`getelementptr [${unit} x i8], ptr ${region.pointer}, ${this.index(steps + beyond)}`);
    return { name: this.emit(`getelementptr i8, ptr ${far}, i32 ${-beyond * unit}`), region, offset: steps * unit };
  }

  /** A pointer with room for a value of the type that is returned. It may be one of two, or pass through memory. */
  private place(regions: readonly Region[]): [Pointer, Type] {
    let [pointer, type] = this.member(this.pick(regions));
    if (LAYOUT.storeSize(type) > SLOT) return this.place(regions);
    if (!this.below(5)) {
      const other = this.type(0);
      const moved = this.anywhere(pointer.region, LAYOUT.storeSize(other));
      if (moved) [pointer, type] = [moved, other];
    }
    if (!this.below(4)) {
      const [decoy, isFirst] = [this.member(this.pick(regions))[0], this.below(2)];
      const condition = this.emit(`icmp ne i32 ${this.hidden(isFirst)}, 0`);
      const [first, second] = isFirst ? [pointer, decoy] : [decoy, pointer];
      pointer = { ...pointer, name: this.emit(`select i1 ${condition}, ptr ${first.name}, ptr ${second.name}`) };
    }
    if (!this.below(12)) {
      const number = this.emit(`ptrtoint ptr ${pointer.name} to i64`);
      pointer = { ...pointer, name: this.emit(`inttoptr i64 ${number} to ptr`) };
    }
    return [pointer, type];
  }

  private access({ name, offset }: Pointer): string {
    return `ptr ${name}, align ${Math.min(16, offset & -offset || 16)}`;
  }

  /** The offsets of the bytes of a type that are no padding. */
  private filled(type: Type, start = 0): number[] {
    if (!isAggregate(type)) return Array.from({ length: LAYOUT.storeSize(type) }, (_, byte) => start + byte);
    const members = Array.from({ length: memberCount(type) }, (_, index) => index);
    return members.flatMap((index) => this.filled(memberType(type, index)!, start + LAYOUT.memberOffset(type, index)));
  }

  private load(regions: readonly Region[]) {
    const [pointer, type] = this.place(regions);
    const value = this.emit(`load ${type}, ${this.access(pointer)}`);
    const slot = this.emit(`getelementptr i8, ptr addrspace(11) %log, i32 ${this.log.length}`);
    this.lines.push(`store ${type} ${value}, ptr addrspace(11) ${slot}, align 16`);
    const bytes: Bytes = Array(SLOT).fill(undefined);
    for (const at of this.filled(type)) bytes[at] = pointer.region.bytes[pointer.offset + at];
    this.log.push(...bytes);
  }

  private store(regions: readonly Region[]) {
    const [pointer, type] = this.place(regions);
    const words = Uint32Array.from({ length: SLOT / 4 }, () => this.below(2 ** 32) & 0x3f3f3f3f);
    while (this.inputs.length % 16) this.inputs.push(0);
    const source = this.emit(`getelementptr i32, ptr addrspace(11) %in, i32 ${this.inputs.length}`);
    this.inputs.push(...words);
    this.lines.push(`store ${type} ${this.emit(`load ${type}, ptr addrspace(11) ${source}`)}, ${this.access(pointer)}`);
    pointer.region.bytes.fill(undefined, pointer.offset, pointer.offset + LAYOUT.storeSize(type));
    for (const at of this.filled(type)) pointer.region.bytes[pointer.offset + at] = new Uint8Array(words.buffer)[at];
  }

  private copy(writable: readonly Region[], regions: readonly Region[]) {
    const [[to, type], [from]] = [this.place(writable), this.place(regions)];
    const room = Math.min(...[to, from].map(({ region, offset }) => region.bytes.length - offset));
    const length = Math.min(room, this.below(2) ? LAYOUT.allocSize(type) : this.below(100));
    const count = this.below(3) ? length : this.hidden(length);
    const byte = this.below(3) ? undefined : this.below(60);
    if (byte === undefined)
      this.lines.push(`call void @llvm.memmove.p0.p0.i32(ptr ${to.name}, ptr ${from.name}, i32 ${count}, i1 false)`);
    else {
      const value = this.below(2) ? byte : this.emit(`trunc i32 ${this.hidden(byte)} to i8`);
      this.lines.push(`call void @llvm.memset.p0.i32(ptr ${to.name}, i8 ${value}, i32 ${count}, i1 false)`);
    }
    const bytes = from.region.bytes.slice(from.offset, from.offset + length).map((old) => byte ?? old);
    to.region.bytes.splice(to.offset, length, ...bytes);
  }

  private step(regions: readonly Region[]) {
    const writable = regions.filter(({ isWritable }) => isWritable);
    const kind = this.below(10);
    if (kind < 3) this.load(regions);
    else if (kind < 9) this.store(writable);
    else this.copy(writable, regions);
  }
}
