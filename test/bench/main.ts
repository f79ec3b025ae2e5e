/** `npm run bench [-- NAME...]` runs every `NAME.bench.ts` in this folder, or the named ones. */
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !all.includes(name));
if (unknown) throw new Error(`there is no benchmark '${unknown}'; there are ${all.join(', ')}`);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of wanted.length ? wanted : all) await (await import(`./${name}.bench.ts`)).default();
