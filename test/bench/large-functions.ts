/** Functions of about `n` instructions or blocks, in the shapes that make simple algorithms quadratic or too deep. */
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: Math.floor(count) }, (_, index) => line(index)).join('\n');

const module = (body: string) => `declare void @effect(i32)
declare ptr @source()
define internal i32 @callee(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a: ret i32 1
b: ret i32 %x
}
define i32 @f(i32 %x, ptr %p) {
entry:
${body}
}`;

const test = (i: number, ifTrue: string, ifFalse: string) =>
  `%c${i} = icmp ugt i32 %x, ${i}\nbr i1 %c${i}, label %${ifTrue}, label %${ifFalse}`;

export const LARGE_FUNCTIONS: Record<string, (n: number) => string> = {
  'one value, many uses': (n) =>
    module(
      `%s = alloca i32\nstore i32 %x, ptr %s\n%v = load i32, ptr %s\n${lines(n, () => 'call void @effect(i32 %v)')}\nret i32 0`,
    ),
  'copied slots': (n) =>
    module(`${lines(n / 4 + 1, (i) => `%s${i} = alloca i32`)}\nstore i32 %x, ptr %s0
${lines(n / 4, (i) => `%v${i} = load i32, ptr %s${i}\ncall void @effect(i32 %v${i})\nstore i32 %v${i}, ptr %s${i + 1}`)}\nret i32 0`),
  'calls in one block': (n) =>
    module(
      `${lines(n / 4, (i) => `%v${i} = call i32 @callee(i32 ${i ? `%v${i - 1}` : '%x'})`)}\nret i32 %v${n / 4 - 1}`,
    ),
  'chain of blocks': (n) =>
    module(
      `br label %b0\n${lines(n, (i) => `b${i}: call void @effect(i32 ${i})\nbr label %b${i + 1}`)}\nb${n}: ret i32 0`,
    ),
  diamonds: (n) =>
    module(`%s = alloca i32\nstore i32 0, ptr %s\nbr label %b0
${lines(n / 2, (i) => `b${i}: ${test(i, `t${i}`, `b${i + 1}`)}\nt${i}: store i32 ${i}, ptr %s\nbr label %b${i + 1}`)}
b${n / 2}: %r = load i32, ptr %s\nret i32 %r`),
  // Nothing shows whether the pointers are images, so each pass that merges them must search all their copies.
  'choices of pointers': (n) =>
    module(`%v0 = call ptr @source()\nbr label %b0
${lines(n / 4, (i) => `b${i}: ${i ? `%v${i} = phi ptr [%v${i - 1}, %b${i - 1}], [%p, %t${i - 1}]` : ''}\n${test(i, `t${i}`, `b${i + 1}`)}\nt${i}: br label %b${i + 1}`)}
b${n / 4}: %r = ptrtoint ptr %v${n / 4 - 1} to i32\nret i32 %r`),
  'early returns': (n) =>
    module(`%r = alloca i32\n${lines(n / 2, (i) => `%s${i} = alloca i32`)}\nbr label %b0
${lines(
  n / 2,
  (i) => `b${i}: store i32 ${i}, ptr %s${i}\ncall void @effect(i32 0)\n${test(i, `t${i}`, `b${i + 1}`)}
t${i}: %v${i} = load i32, ptr %s${i}\nstore i32 %v${i}, ptr %r\nbr label %b${n / 2}`,
)}
b${n / 2}: %v = load i32, ptr %r\nret i32 %v`),
  'nested ifs': (n) =>
    module(`%s = alloca i32\nstore i32 0, ptr %s\nbr label %b0\n${lines(n / 2, (i) => `b${i}: ${test(i, `b${i + 1}`, `j${i}`)}`)}
b${n / 2}: store i32 1, ptr %s\nbr label %j${n / 2 - 1}
${lines(n / 2 - 1, (i) => `j${i + 1}: br label %j${i}`)}\nj0: %r = load i32, ptr %s\nret i32 %r`),
  'nested loops': (n) =>
    module(`%s = alloca i32\nstore i32 0, ptr %s\nbr label %b0\n${lines(n / 2, (i) => `b${i}: br label %b${i + 1}`)}
b${n / 2}: %v = load i32, ptr %s\n%w = add i32 %v, 1\nstore i32 %w, ptr %s\nstore i32 %w, ptr %p\nbr label %l${n / 2}
${lines(n / 2, (i) => `l${i + 1}: ${test(i, `b${i}`, `l${i}`)}`)}\nl0: ret i32 %w`),
  'loops in a row': (n) =>
    module(`br label %b0
${lines(n, (i) => `b${i}: %v${i} = load volatile i32, ptr %p\n%k${i} = add i32 %x, ${i}\n%c${i} = icmp eq i32 %v${i}, %k${i}\nbr i1 %c${i}, label %b${i}, label %b${i + 1}`)}
b${n}: ret i32 %v0`),
  'one loop, many exits': (n) =>
    module(`br label %b0
${lines(n / 2, (i) => `b${i}: %v${i} = load volatile i32, ptr %p\n${test(i, `e${i}`, `b${i + 1}`)}\ne${i}: ret i32 %v${i}`)}
b${n / 2}: br label %b0`),
  'wide switch': (n) =>
    module(`switch i32 %x, label %end [\n${lines(n, (i) => `i32 ${2 * i}, label %b${i}`)}]\n${lines(n, (i) => `b${i}: br label %end`)}
end: %r = phi i32 [0, %entry]${lines(n, (i) => `, [${i}, %b${i}]`)}
switch i32 %r, label %out [\n${lines(n / 4, (i) => `i32 ${i}, label %o${i}`)}]\n${lines(n / 4, (i) => `o${i}: ret i32 ${i}`)}\nout: ret i32 0`),
  'ladder with two entries': (n) =>
    module(`${test(n + 1, 'b1', `b${n}`)}\nb0: ret i32 0
${lines(n, (i) => `b${i + 1}: call void @effect(i32 0)\n${test(i, `b${i}`, `b${i + 2}`)}`)}\nb${n + 1}: ret i32 1`),
};
