/** The commands of this plugin, known without loading it. */
export const LIT_COMMANDS = {
  test: 'Run tests that have RUN lines, as lit does',
  FileCheck: 'Match text against the CHECK lines of a file',
  'split-file': "Write each '--- name' part of a file into a folder",
  not: 'Run a command, and succeed if it fails',
  new: 'Start a plugin package with one pass and its tests',
};
