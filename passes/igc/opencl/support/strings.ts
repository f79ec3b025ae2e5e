import { cString, type GlobalVariable, type Module } from 'passmill';

/** A new unnamed constant that holds the text and a terminating zero. */
export function addString(module: Module, text: string, addressSpace: number): GlobalVariable {
  const initializer = cString(text);
  const options = { initializer, addressSpace, isConstant: true, linkage: 'internal' } as const;
  const variable = module.addVariable('', initializer.type, options);
  variable.unnamedAddr = 'unnamed_addr';
  return variable;
}
