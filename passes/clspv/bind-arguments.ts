/**
 * Turns the arguments of kernels into descriptors, push constants and work-group arrays, and reflects where each is.
 *
 *   define spir_kernel void @k(ptr addrspace(1) %out, i32 %n)
 *     ->   @out = external addrspace(11) global { [0 x float] }       set 0, binding 0
 *          @push.constants = external addrspace(13) global { { i32 } }
 *          define spir_kernel void @k()
 */
import {
  AddressSpace,
  addressSpaceOf,
  type Argument,
  arrayType,
  AttributeList,
  Builder,
  type CallInst,
  type DataLayout,
  Diagnostics,
  type Func,
  functionType,
  type GlobalVariable,
  HALF,
  I32,
  Instruction,
  type MDNode,
  type Module,
  type ModulePass,
  type OptionsOf,
  pass,
  structType,
  type TargetType,
  tuple,
  type Type,
  UserError,
  type Value,
  VOID,
} from 'passmill';
import { decorate } from '../spirv/dialect.ts';
import { AccessQualifier, Decoration, Dim } from '../spirv/enums.generated.ts';
import { imageShape, SAMPLER } from '../spirv/handles.ts';
import { addResource, addSpecSizedArray, type DescriptorBinding, Space, WHOLE_WORDS } from '../vulkan/interface.ts';
import {
  accessedType,
  argumentDetails,
  argumentName,
  dataType,
  elementType,
  kernelAttributes,
} from './argument-types.ts';
import { isImage } from './images.ts';
import {
  ArgumentOptions,
  type ArgumentSettings,
  hasNonUniformGroups,
  LanguageOptions,
  type Storage,
  WorkItemOptions,
} from './options.ts';
import {
  chooseStorage,
  contains,
  isFlat,
  readArgument,
  readCluster,
  SPACES,
  unsupportedWidth,
  wordsFor,
} from './plain-data.ts';
import { kernelsOf } from './prepare.ts';
import { mayPrint } from './printf.ts';
import { reflect, reflected, type ReflectedOperand, takeDescriptorSet, takeSpecId } from './reflection.ts';
import { isPushConstantRequest, PROPERTIES, type Property, requestsOf } from './requests.ts';
import { requiredSize, SIZE_VECTOR } from './work-items.ts';

const STORAGE_NAMES: Readonly<Record<Storage, { readonly instruction: string; readonly plural: string }>> = {
  ssbo: { instruction: 'StorageBuffer', plural: 'SSBOs' },
  ubo: { instruction: 'Uniform', plural: 'UBOs' },
  pushconstant: { instruction: 'PushConstant', plural: 'push constants' },
};

/** The variables of a module. Kernels that ask for the same type in the same place share one. */
class Variables {
  private readonly known = new Map<Type, Map<string, GlobalVariable>>();
  private readonly specIds: number[] = [];
  sharedSet: number | undefined;

  constructor(private readonly module: Module) {}

  private once(type: Type, key: string, make: () => GlobalVariable): GlobalVariable {
    const ofType = this.known.get(type) ?? new Map<string, GlobalVariable>();
    this.known.set(type, ofType.set(key, ofType.get(key) ?? make()));
    return ofType.get(key)!;
  }

  resource(
    name: string,
    type: Type,
    space: number,
    place?: DescriptorBinding,
    decoration?: Decoration,
  ): GlobalVariable {
    return this.once(type, `${space} ${place?.set} ${place?.binding} ${decoration}`, () => {
      const variable = addResource(this.module, name, type, space, place);
      if (decoration !== undefined) decorate(variable, decoration);
      return variable;
    });
  }

  /** For a kernel's `local` argument with this position among them. */
  local(name: string, element: Type, position: number): { variable: GlobalVariable; specId: number } {
    const specId = (this.specIds[position] ??= takeSpecId(this.module));
    return {
      specId,
      variable: this.once(element, `${specId}`, () => addSpecSizedArray(this.module, name, element, specId)),
    };
  }
}

interface Context {
  readonly settings: ArgumentSettings;
  readonly diagnostics: Diagnostics;
  readonly variables: Variables;
  /** How many vectors every kernel's push constants start with. */
  readonly commonCount: number;
}

class KernelBinder {
  private readonly module: Module;
  private readonly layout: DataLayout;
  private readonly b: Builder;
  private readonly declaration: MDNode;
  private readonly properties: { property: Property; arg: Argument; calls: CallInst[] }[];
  /** The requests that are replaced. They are erased last, since one may be where the builder stands. */
  private readonly answered: CallInst[] = [];
  private set: number | undefined;
  private bindings = 0;
  private locals = 0;

  constructor(
    private readonly kernel: Func,
    private readonly context: Context,
  ) {
    const { module, name, args } = kernel;
    this.module = module;
    this.layout = module.dataLayout;
    this.b = Builder.atStart(kernel.entry);
    this.b.debugLoc = undefined;
    this.declaration = reflect(
      module,
      'Kernel',
      kernel,
      name,
      args.length,
      Number(mayPrint(kernel)),
      kernelAttributes(kernel),
    );
    this.properties = PROPERTIES.flatMap((property) =>
      args.map((arg) => ({ property, arg, calls: requestsOf(arg, property) })).filter(({ calls }) => calls.length),
    );
  }

  bind(): void {
    const { kernel, module, layout } = this;
    const { settings, commonCount } = this.context;
    const size = requiredSize(kernel);
    if (size) reflect(module, 'PropertyRequiredWorkgroupSize', this.declaration, ...size);
    const data = kernel.args.filter(dataType);
    const cluster = structType(data.map((arg) => dataType(arg)!));
    const room = settings.maxPushConstantSize - 16 * commonCount - 4 * this.properties.length;
    const storage = chooseStorage(cluster, room, settings, layout);
    const isPushed = storage === 'pushconstant' && data.length > 0;
    if (room < (isPushed ? layout.allocSize(cluster) : 0) && (isPushed || commonCount || this.properties.length))
      this.error('max push constant size exceeded');
    if (settings.dataInUniform || settings.dataInPushConstants || storage === 'ssbo')
      this.checkWidths(cluster, storage);

    for (const arg of kernel.args) {
      if (!dataType(arg)) this.bindResource(arg);
      else if (!settings.clusters) this.bindData(arg, storage);
    }
    const clustered = settings.clusters && data.some((arg) => this.isReflected(arg)) ? data : [];
    if (!isPushed && clustered.length) this.bindCluster(clustered, storage);
    this.bindPushConstants(isPushed ? clustered : []);
    for (const call of this.answered) call.erase();
    if (this.context.diagnostics.errorCount) return;
    kernel.attributes = new AttributeList(kernel.attributes.fn);
    kernel.mutateType(kernel.type, functionType(VOID, []));
  }

  private error(message: string): void {
    this.context.diagnostics.error(message, this.kernel);
  }

  private checkWidths(type: Type, storage: Storage): void {
    const bits = unsupportedWidth(type, storage, this.context.settings);
    if (bits) this.error(`${bits}-bit storage is not supported for ${STORAGE_NAMES[storage].plural}`);
  }

  private isReflected(arg: Argument): boolean {
    return arg.isUsed || this.context.settings.argumentInfo;
  }

  private reflect(kind: string, arg: Argument, ...operands: readonly ReflectedOperand[]): void {
    const details = this.context.settings.argumentInfo ? argumentDetails(arg) : [];
    const info = reflect(this.module, 'ArgumentInfo', argumentName(arg), ...details);
    reflect(this.module, `Argument${kind}`, this.declaration, arg.index, ...operands, info);
  }

  private nextBinding(): DescriptorBinding {
    const { settings, variables } = this.context;
    this.set ??= settings.distinctSets
      ? takeDescriptorSet(this.module)
      : (variables.sharedSet ??= takeDescriptorSet(this.module));
    return { set: this.set, binding: this.bindings++ };
  }

  private answer(calls: readonly CallInst[], value: Value): void {
    for (const call of calls) call.replaceAllUsesWith(value);
    this.answered.push(...calls);
  }

  private bindResource(arg: Argument): void {
    const { type } = arg;
    const space = type.kind === 'pointer' ? addressSpaceOf(type) : undefined;
    if (space === AddressSpace.local) this.bindLocal(arg);
    else if (space === AddressSpace.global || space === AddressSpace.constant) this.bindBuffer(arg, this.nextBinding());
    else if (type === SAMPLER) this.bindSampler(arg, this.nextBinding());
    else if (isImage(type)) this.bindImage(arg, type, this.nextBinding());
    else this.error(`Vulkan has nothing to pass the argument '${argumentName(arg)}' in`);
  }

  private bindLocal(arg: Argument): void {
    if (!this.isReflected(arg)) return;
    const element = elementType(arg);
    const { variable, specId } = this.context.variables.local(argumentName(arg), element, this.locals++);
    this.reflect('Workgroup', arg, specId, this.layout.allocSize(element));
    arg.replaceAllUsesWith(variable);
  }

  private bindBuffer(arg: Argument, place: DescriptorBinding): void {
    const { settings, variables } = this.context;
    const isConstant = addressSpaceOf(arg.type) === AddressSpace.constant;
    const storage = settings.constantsInUniform && isConstant ? 'ubo' : 'ssbo';
    const declared = elementType(arg);
    // `vload_half` needs no 16-bit storage, and a device without bytes cuts them out of words.
    const narrow = unsupportedWidth(declared, storage, settings);
    const isInWords = declared === HALF ? narrow : narrow === 8 && !settings.hasBytes;
    const element = isInWords ? I32 : accessedType(arg, declared);
    this.checkWidths(isInWords ? I32 : declared, storage);
    if (contains(element, (part) => part.kind === 'pointer'))
      return this.error(`structures may not contain pointers, but those in the buffer '${argumentName(arg)}' do`);
    if (!this.isReflected(arg)) return;
    const length =
      storage === 'ubo' ? Math.max(1, Math.floor(settings.maxUniformSize / this.layout.allocSize(element))) : 0;
    const variable = variables.resource(
      argumentName(arg),
      structType([arrayType(element, length)]),
      SPACES[storage],
      place,
      isConstant ? Decoration.NonWritable : undefined,
    );
    if (settings.no8Bit.includes(storage) || settings.no16Bit.includes(storage))
      variable.setMetadata(WHOLE_WORDS, tuple([]));
    this.reflect(STORAGE_NAMES[storage].instruction, arg, place.set, place.binding);
    arg.replaceAllUsesWith(this.b.reinterpret(variable, arg.type));
  }

  /** An image that is read as several types has a variable for each, all at one binding. */
  private bindImage(arg: Argument, type: TargetType, place: DescriptorBinding): void {
    if (!this.isReflected(arg)) return;
    const { dim, access } = imageShape(type);
    const kinds = dim === Dim.Buffer ? ['UniformTexelBuffer', 'StorageTexelBuffer'] : ['SampledImage', 'StorageImage'];
    this.reflect(kinds[Number(access !== AccessQualifier.ReadOnly)], arg, place.set, place.binding);
    const decoration = access === AccessQualifier.WriteOnly ? Decoration.NonReadable : undefined;
    const views = requestsOf(arg, 'view');
    for (const view of new Set(views.map((call) => call.type))) {
      const variable = this.context.variables.resource(
        argumentName(arg),
        view,
        Space.uniformConstant,
        place,
        decoration,
      );
      this.answer(
        views.filter((call) => call.type === view),
        this.b.load(view, variable),
      );
    }
    const stray = arg.users.find(
      (user) =>
        !(user.is('call') && user.callee.name.startsWith('clspv.')) && user instanceof Instruction && !user.isDebug(),
    );
    if (stray) this.context.diagnostics.error('Vulkan cannot use an image in this way', stray);
  }

  private bindSampler(arg: Argument, place: DescriptorBinding): void {
    if (!this.isReflected(arg)) return;
    this.reflect('Sampler', arg, place.set, place.binding);
    const variable = this.context.variables.resource(argumentName(arg), SAMPLER, Space.uniformConstant, place);
    if (arg.isUsed) arg.replaceAllUsesWith(this.b.load(SAMPLER, variable));
  }

  private reflectData(args: readonly Argument[], storage: Storage, place: readonly number[], start = 0): void {
    const cluster = structType(args.map((arg) => dataType(arg)!));
    args.forEach((arg, index) => {
      const [offset, size] = [this.layout.memberOffset(cluster, index), this.layout.storeSize(cluster.fields[index])];
      this.reflect(`Pod${STORAGE_NAMES[storage].instruction}`, arg, ...place, start + offset, size);
    });
  }

  private bindData(arg: Argument, storage: Storage): void {
    const place = this.nextBinding();
    if (!this.isReflected(arg)) return;
    this.reflectData([arg], storage, [place.set, place.binding]);
    const variable = this.context.variables.resource(
      argumentName(arg),
      structType([dataType(arg)!]),
      SPACES[storage],
      place,
    );
    if (arg.isUsed) readArgument(this.b, arg, variable, storage);
  }

  private bindCluster(args: readonly Argument[], storage: Storage): void {
    const place = this.nextBinding();
    const cluster = structType(args.map((arg) => dataType(arg)!));
    this.reflectData(args, storage, [place.set, place.binding]);
    const variable = this.context.variables.resource('arguments', structType([cluster]), SPACES[storage], place);
    readCluster(this.b, args, variable, cluster, storage);
  }

  /** An entry point has one block of push constants: what all kernels share, the plain data, then the properties. */
  private bindPushConstants(args: readonly Argument[]): void {
    const { b, layout, properties } = this;
    const { settings, variables, commonCount } = this.context;
    const cluster = structType(args.map((arg) => dataType(arg)!));
    const isAlone = !commonCount && !properties.length;
    const keepsTypes = isAlone && isFlat(cluster) && !unsupportedWidth(cluster, 'pushconstant', settings);
    const [data, extra] = [keepsTypes ? cluster : wordsFor(layout.allocSize(cluster)), wordsFor(4 * properties.length)];
    const block = structType([
      ...Array<Type>(commonCount).fill(SIZE_VECTOR),
      ...[data, extra].filter(({ fields }) => fields.length),
    ]);
    if (!block.fields.length) return;
    const variable = variables.resource('push.constants', block, Space.pushConstant);
    // What belongs to the whole program is declared ahead of the arguments.
    if (!isAlone) this.module.insert(variable, this.module.variables[0]);
    if (args.length) {
      this.reflectData(args, 'pushconstant', [], layout.memberOffset(block, commonCount));
      readCluster(b, args, b.gep(block, variable, [0, commonCount]), data, 'pushconstant');
    }
    const last = block.fields.length - 1;
    properties.forEach(({ property, arg, calls }, index) => {
      reflect(
        this.module,
        `${property}PushConstant`,
        this.declaration,
        arg.index,
        layout.memberOffset(block, last) + 4 * index,
        4,
      );
      this.answer(calls, b.load(I32, b.gep(block, variable, [0, last, index])));
    });
    for (const call of commonCount ? this.kernel.all('call').filter(isPushConstantRequest) : []) {
      const here = Builder.before(call);
      this.answer([call], here.load(I32, here.gep(block, variable, [0, ...call.args])));
    }
  }
}

function checkSettings({ clusters, dataInUniform, dataInPushConstants }: ArgumentSettings, hasCommon: boolean): void {
  if (!dataInPushConstants) return;
  if (dataInUniform) throw new UserError('-pod-ubo and -pod-pushconstant cannot be used together');
  if (!clusters) throw new UserError('-pod-pushconstant cannot be used with -cluster-pod-kernel-args=0');
  if (hasCommon)
    throw new UserError('POD arguments as push constants are not compatible with module scope push constants');
}

@pass({
  name: 'clspv-bind-arguments',
  summary: "Turn kernels' arguments into descriptors and push constants, and reflect them",
  inject: [ArgumentOptions, WorkItemOptions, LanguageOptions, Diagnostics],
  role: 'lowering',
  after: ['clspv-work-items', 'clspv-images'],
})
export class BindArguments implements ModulePass {
  constructor(
    private readonly settings: ArgumentSettings,
    private readonly workItems: OptionsOf<typeof WorkItemOptions>,
    private readonly language: OptionsOf<typeof LanguageOptions>,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    const { settings, diagnostics } = this;
    const commonCount = reflected(module, /^PushConstant/).length;
    checkSettings(settings, commonCount > 0 || this.workItems.pushesGlobalOffset || hasNonUniformGroups(this.language));
    const context = { settings, diagnostics, commonCount, variables: new Variables(module) };
    for (const kernel of kernelsOf(module)) {
      if (kernel.callers.length)
        diagnostics.error(`the kernel '${kernel.name}' is called, but was not inlined`, kernel.callers[0]);
      else new KernelBinder(kernel, context).bind();
    }
    for (const fn of module.functions) if (fn.name.startsWith('clspv.') && !fn.isUsed) fn.erase();
  }
}
