import { Argument, type Command } from 'commander';
import { complete } from '../complete.ts';
import type { Session } from '../session.ts';

/** Each hands the words so far to `heddle __complete`, and falls back to file names when that prints nothing. */
const SCRIPTS = {
  bash: `_heddle() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf '%q' "$candidate")")
  done < <(heddle __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _heddle heddle
`,
  zsh: `#compdef heddle
_heddle() {
  local -a candidates
  candidates=(\${(f)"$(heddle __complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _heddle ]]; then _heddle; else compdef _heddle heddle; fi
`,
  fish: `function __heddle_complete
  set -l current (commandline -ct)
  set -l candidates (heddle __complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q candidates[1]; printf '%s\\n' $candidates; else; __fish_complete_path "$current"; end
end
complete -c heddle -f -a '(__heddle_complete)'
`,
};

export function registerCompletion(program: Command, session: Session): void {
  program
    .command('completion')
    .description('Print the completion script for a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => session.print.serialised(SCRIPTS[shell]));

  program
    .command('__complete', { hidden: true })
    .argument('[word...]')
    .action(async (words: string[]) => {
      const candidates = await complete(program, session.terminal, words);
      session.print.result(candidates, candidates);
    });
}
