/** A fault in a check file or in FileCheck's options, or a substitution that has no value. */
export class CheckError extends Error {}
