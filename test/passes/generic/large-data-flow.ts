/** Large functions in the shapes that strain the passes on values and memory. */
const GENERIC = 'ptr addrspace(4)';

const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Bodies of about `n` instructions, blocks or uses. */
const BODIES: Record<string, (n: number) => string> = {
  'a chain of instructions': (n) => `%v0 = add i32 %x, 1
    ${repeat(n, (i) => `%v${i + 1} = ${['add', 'add', 'xor', 'and'][i % 4]} i32 %v${i}, ${[i, 1, '%x', ~i][i % 4]}`)}
    ret i32 %v${n}`,
  'uses of one value': (n) => `%c0 = add i32 %x, 0
    ${repeat(n / 4, (i) => `%c${i + 1} = add i32 %c${i}, 0`)}
    ${repeat(n, (i) => `%u${i} = mul i32 %c${n / 4}, ${i % 2 ? i : 3}\nstore volatile i32 %u${i}, ptr %p`)}
    ret i32 0`,
  'loads and stores': (n) => `%a = alloca [${n} x i32]
    ${repeat(n / 4, (i) => `%p${i} = getelementptr i32, ptr %a, i32 ${i}\nstore i32 %x, ptr %p${i}`)}
    ${repeat(n / 4, (i) => `%l${i} = load i32, ptr %p${i}\nstore i32 %l${i}, ptr %p`)}
    ret i32 0`,
  'copies between slots': (n) => `${repeat(n / 2 + 1, (i) => `%a${i} = alloca { i32, float }`)}
    store i32 %x, ptr %a0
    ${repeat(n / 2, (i) => `call void @llvm.memcpy.p0.p0.i64(ptr %a${i + 1}, ptr %a${i}, i64 8, i1 false)`)}
    %r = load i32, ptr %a${n / 2}
    ret i32 %r`,
  'a chain of vectors': (n) => `%v0 = load <4 x i32>, ptr %p
    ${repeat(n / 2, (i) => `%e${i} = extractelement <4 x i32> %v${i}, i32 ${(i + 1) % 3}\n%v${i + 1} = insertelement <4 x i32> %v${i}, i32 ${i % 5 ? '%x' : `%e${i}`}, i32 ${i % 3}`)}
    store <4 x i32> %v${n / 2}, ptr %p
    ret i32 0`,
  'a chain of branches': (n) => `%a = alloca [2 x i32]
    br label %b0
    ${repeat(n / 2, (i) => `b${i}: %c${i} = icmp eq i32 %x, ${i}\n%l${i} = load i32, ptr %a\nbr i1 %c${i}, label %t${i}, label %b${i + 1}\nt${i}: %s${i} = add i32 %l${i}, %x\nstore i32 %s${i}, ptr %a\nbr label %b${i + 1}`)}
    b${n / 2}: %r = load i32, ptr %a
    ret i32 %r`,
  'edges into one phi': (n) => `%g = addrspacecast ptr %p to ${GENERIC}
    switch i32 %x, label %b0 [ ${repeat(n, (i) => `i32 ${i}, label %b${i}`)} ]
    ${repeat(n, (i) => `b${i}: %p${i} = getelementptr i32, ${GENERIC} %g, i32 ${i}\n%z${i} = add i32 %x, 0\nbr label %end`)}
    end: %q = phi ${GENERIC} ${repeat(n, (i) => `${i ? ',' : ''} [ %p${i}, %b${i} ]`)}
    %z = phi i32 ${repeat(n, (i) => `${i ? ',' : ''} [ %z${i}, %b${i} ]`)}
    store i32 %z, ${GENERIC} %q
    ret i32 0`,
  'phis in one block': (n) => `%c = icmp eq i32 %x, 0
    %v = load <2 x i32>, ptr %p
    br i1 %c, label %then, label %end
    then: ${repeat(n / 4, (i) => `%a${i} = add <2 x i32> %v, <i32 ${i}, i32 1>`)}
    br label %end
    end: ${repeat(n / 4, (i) => `%q${i} = phi <2 x i32> [ %v, %entry ], [ %a${i}, %then ]`)}
    ${repeat(n / 4, (i) => `store <2 x i32> %q${i}, ptr %p`)}
    ret i32 0`,
  'many short loops': (n) => `br label %b0
    ${repeat(n / 4, (i) => `b${i}: %i${i} = phi i32 [ 0, %${i ? `b${i - 1}` : 'entry'} ], [ %n${i}, %b${i} ]\nstore i32 %i${i}, ptr %p\n%n${i} = add i32 %i${i}, 1\n%c${i} = icmp slt i32 %n${i}, 2\nbr i1 %c${i}, label %b${i}, label %b${i + 1}`)}
    b${n / 4}: ret i32 0`,
};

const module = (body: string) => `target triple = "spir64"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i32 @f(i32 %x, ptr %p) { entry: ${body} }`;

export const LARGE_DATA_FLOW = Object.fromEntries(
  Object.entries(BODIES).map(([name, body]) => [name, (n: number) => module(body(n))]),
);
