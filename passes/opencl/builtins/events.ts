/** Asynchronous copies, events and pipes: builtins that are one instruction with the same arguments. */
import { int, numberOf, parseSourceType, type TargetType } from 'passmill';
import { Scope } from '../../spirv/enums.generated.ts';
import { ACCESS_SUFFIXES, accessOf, DEVICE_EVENT, EVENT, pipeType, QUEUE, RESERVE_ID } from '../../spirv/handles.ts';
import { type Family, qualified, type Typed, unsigned } from './site.ts';

interface Row {
  readonly name: string;
  readonly instruction: string;
  /** The instruction's first operand, if it has one that the builtin lacks. */
  readonly scope?: Scope;
  /** The handles among the result (0) and the arguments (1 on). Unmangled names and results do not tell them. */
  readonly handles?: Readonly<Record<number, TargetType>>;
}

function pipeRows(action: 'read' | 'write'): Row[] {
  const access = Number(action === 'write');
  const [Action, pipe] = [access ? 'Write' : 'Read', pipeType(access)];
  const groups = [
    ['', undefined],
    ['work_group_', Scope.Workgroup],
    ['sub_group_', Scope.Subgroup],
  ] as const;
  return [
    { name: `__${action}_pipe_2`, instruction: `${Action}Pipe`, handles: { 1: pipe } },
    { name: `__${action}_pipe_4`, instruction: `Reserved${Action}Pipe`, handles: { 1: pipe, 2: RESERVE_ID } },
    {
      name: `__get_pipe_num_packets_${ACCESS_SUFFIXES[access]}`,
      instruction: 'GetNumPipePackets',
      handles: { 1: pipe },
    },
    {
      name: `__get_pipe_max_packets_${ACCESS_SUFFIXES[access]}`,
      instruction: 'GetMaxPipePackets',
      handles: { 1: pipe },
    },
    ...groups.flatMap(([group, scope]): Row[] => [
      {
        name: `__${group}reserve_${action}_pipe`,
        instruction: `${group && 'Group'}Reserve${Action}PipePackets`,
        scope,
        handles: { 0: RESERVE_ID, 1: pipe },
      },
      {
        name: `__${group}commit_${action}_pipe`,
        instruction: `${group && 'Group'}Commit${Action}Pipe`,
        scope,
        handles: { 1: pipe, 2: RESERVE_ID },
      },
    ]),
  ];
}

const ROWS: readonly Row[] = [
  {
    name: 'async_work_group_strided_copy',
    instruction: 'GroupAsyncCopy',
    scope: Scope.Workgroup,
    handles: { 0: EVENT },
  },
  { name: 'async_work_group_copy', instruction: 'GroupAsyncCopy', scope: Scope.Workgroup, handles: { 0: EVENT } },
  { name: 'wait_group_events', instruction: 'GroupWaitEvents', scope: Scope.Workgroup },
  { name: 'create_user_event', instruction: 'CreateUserEvent', handles: { 0: DEVICE_EVENT } },
  { name: 'retain_event', instruction: 'RetainEvent' },
  { name: 'release_event', instruction: 'ReleaseEvent' },
  { name: 'is_valid_event', instruction: 'IsValidEvent' },
  { name: 'set_user_event_status', instruction: 'SetUserEventStatus' },
  { name: 'capture_event_profiling_info', instruction: 'CaptureEventProfilingInfo' },
  { name: 'get_default_queue', instruction: 'GetDefaultQueue', handles: { 0: QUEUE } },
  { name: 'enqueue_marker', instruction: 'EnqueueMarker' },
  { name: 'is_valid_reserve_id', instruction: 'IsValidReserveId' },
  ...pipeRows('read'),
  ...pipeRows('write'),
];

/** The handles of a builtin that its name does not spell: the result at 0, the arguments from 1 on. */
export function unspelledHandles(name: string): Row['handles'] {
  return name.startsWith('__enqueue_kernel_') ? { 1: QUEUE } : ROWS.find((row) => row.name === name)?.handles;
}

/** The arguments of one of these instructions with the signs and qualifiers that OpenCL C declares them with. */
export function eventArguments(instruction: string, args: readonly Typed[]): Typed[] {
  return args.map((arg, index) => {
    if (instruction === 'GroupAsyncCopy')
      return index === 2 ? qualified(arg, { isConst: true }) : index === 3 || index === 4 ? unsigned(arg) : arg;
    if (instruction === 'EnqueueMarker') return index === 2 ? qualified(arg, { isConst: true }) : unsigned(arg);
    return instruction === 'GenericPtrMemSemantics' ? qualified(arg, { isConst: true }) : arg;
  });
}

export const EVENTS: Family = {
  toSpirv(name) {
    const row = ROWS.find((known) => known.name === name);
    if (!row) return undefined;
    const scope = row.scope === undefined ? [] : [row.scope];
    if (row.instruction !== 'GroupAsyncCopy') return (site) => site.spirv(row.instruction, [...scope, ...site.args]);
    return (site) => {
      const stride = site.args.length === 4 ? [unsigned(int(site.args[2].type, 1))] : [];
      return site.spirvMangled(row.instruction, [...scope, ...site.rest().slice(0, -1), ...stride, site.args.at(-1)!]);
    };
  },

  toOpencl({ entry: { name } }) {
    const rows = ROWS.filter(({ instruction }) => instruction === name);
    if (!rows.length) return undefined;
    return (site) => {
      const pipe = name.endsWith('PipePackets') && name.startsWith('Get') ? site.handle(0) : undefined;
      const row = rows.find(
        ({ scope, handles }) =>
          (scope === undefined || scope === numberOf(site.args[0])) &&
          (!pipe || accessOf(handles![1]) === accessOf(pipe)),
      );
      if (!row) return undefined;
      let args = eventArguments(name, site.rest()).slice(row.scope === undefined ? 0 : 1);
      if (name === 'GroupAsyncCopy') args = args.map(unsigned);
      if (name === 'CaptureEventProfilingInfo') args[2] = qualified(args[2], { pointee: parseSourceType('void') });
      return site.opencl(row.name, args, site.type, { isUnmangled: row.name.startsWith('__') });
    };
  },
};
