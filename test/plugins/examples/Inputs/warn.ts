import { definePlugin, Diagnostics, type Func, pass } from 'passmill';

@pass({ name: 'warn', inject: [Diagnostics] })
class Warn {
  constructor(private readonly diagnostics: Diagnostics) {}

  run(fn: Func) {
    this.diagnostics.warning('this looks odd', fn);
  }
}

export default definePlugin({ name: 'warn', apiVersion: 1, passes: [Warn] });
