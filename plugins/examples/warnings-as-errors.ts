/**
 * A plugin that replaces a service. With it loaded, a warning from any pass fails the run, as `-Werror` does in a C
 * compiler. `-allow-warnings-from=PASS,PASS` exempts passes. No pass changes: they all inject `Diagnostics`.
 */
import { definePlugin, Diagnostics, option, options, type OptionsOf, provide, service, type Value } from 'passmill';

const StrictOptions = options({
  allowed: option.list('allow-warnings-from', 'Passes whose warnings stay warnings', 'PASS,PASS'),
});

@service({ inject: [StrictOptions] })
export class StrictDiagnostics extends Diagnostics {
  constructor(private readonly settings: OptionsOf<typeof StrictOptions>) {
    super();
  }

  override warning(message: string, at?: Value): void {
    if (this.settings.allowed.includes(this.currentPass ?? '')) super.warning(message, at);
    else this.error(`${message} [warning treated as an error]`, at);
  }
}

export default definePlugin({
  name: 'warnings-as-errors',
  apiVersion: 1,
  provides: [provide(Diagnostics, StrictDiagnostics)],
});
