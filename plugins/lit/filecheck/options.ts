/** FileCheck's options. Each is the flag of the same name in LLVM's FileCheck. */
export interface FileCheckOptions {
  /** Defaults to `CHECK`. */
  checkPrefixes?: readonly string[];
  /** Defaults to `COM` and `RUN`. */
  commentPrefixes?: readonly string[];
  /** As after `-D`: `NAME=text` or `#NAME=expression`. */
  defines?: readonly string[];
  implicitCheckNot?: readonly string[];
  allowEmpty?: boolean;
  allowUnusedPrefixes?: boolean;
  allowDeprecatedDagOverlap?: boolean;
  enableVarScope?: boolean;
  ignoreCase?: boolean;
  matchFullLines?: boolean;
  strictWhitespace?: boolean;
  /** Also report the checks that matched. */
  verbose?: boolean;
  /** When to show the annotated input. Defaults to `fail`. */
  dumpInput?: 'always' | 'fail' | 'never';
  /** Which of its lines to show. Defaults to `error`, or to `all` when it is always shown. */
  dumpInputFilter?: 'all' | 'annotation-full' | 'annotation' | 'error';
  /** How many lines to show around those. Defaults to 5. */
  dumpInputContext?: number;
  /** What messages call the two texts. */
  checkName?: string;
  inputName?: string;
}
