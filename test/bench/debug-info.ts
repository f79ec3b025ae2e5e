import { join } from 'node:path';
import { runPeer } from '../peers/peers.ts';
import { SCRATCH } from './harness.ts';

const SOURCE = `#include <bits/stdc++.h>
  template <class C> bool f(std::basic_string<C> s) {
    std::basic_regex<C> r(s);
    std::deque<C> d(s.begin(), s.end());
    std::list<C> l(s.begin(), s.end());
    return std::regex_match(s, r) && std::regex_match(s.c_str(), r) && std::regex_match(d.begin(), d.end(), r) && std::regex_match(l.begin(), l.end(), r);
  }
  template bool f(std::string);
  template bool f(std::wstring);`;

/** Makes a large module with full debug info, as text or as bitcode by the name's extension. */
export function withDebugInfo(name: string): string {
  const path = join(SCRATCH, name);
  runPeer(
    'clang-22',
    ['-x', 'c++', '-g', '-O2', name.endsWith('.ll') ? '-S' : '-c', '-emit-llvm', '-o', path, '-'],
    SOURCE,
  );
  return path;
}
