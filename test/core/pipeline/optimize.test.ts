import { expect, it } from 'vitest';
import { type Analysis, definePlugin, type Func, pass, Uniformity, type UniformityInfo } from 'passmill';
import { optimize } from '../../../index.ts';

const KERNEL = `
declare i64 @_Z12get_group_idj(i32)
define spir_kernel void @k() {
  %group = call i64 @_Z12get_group_idj(i32 0)
  ret void
}`;

it("gives a caller's own pass the bundled rules of uniformity, although no bundled pass is named", async () => {
  const verdicts: boolean[] = [];
  @pass({ name: 'ask', inject: [Uniformity] })
  class Ask {
    constructor(private readonly uniformity: Analysis<UniformityInfo>) {}

    run(fn: Func) {
      verdicts.push(this.uniformity.of(fn).isUniform(fn.lookup('group')!));
    }
  }
  await optimize(KERNEL, { passes: [Ask] });
  await optimize(KERNEL, { passes: 'ask', plugins: [definePlugin({ name: 'mine', apiVersion: 1, passes: [Ask] })] });
  expect(verdicts).toEqual([true, true]);
});
