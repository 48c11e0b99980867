import type { Command } from 'commander';
import type { Page } from '../../contract/list.ts';
import type { OperationId } from '../../contract/operations.ts';
import type { Change, CommonView, Revision } from '../../contract/resource.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { allPages, callNamed, typeCommand, type AnyListing } from '../listings/listing.ts';
import { resourceListings } from '../listings/resources.ts';
import { actionDiff } from '../output/actions.ts';
import { changedKeys, changeLines } from '../output/changes.ts';
import { did } from '../output/printer.ts';
import { table } from '../output/table.ts';
import { indent } from '../output/text.ts';
import { shortened } from '../output/values.ts';
import type { Session } from '../session.ts';
import { waitFlags } from '../wait.ts';

export function registerRevisions(program: Command, session: Session): void {
  const revisions = program.command('revisions').description("List a resource's revisions, or compare two");
  const rollback = program.command('rollback').description('Go back to an earlier revision of a resource');
  for (const type of resourceListings) {
    const history = new History(session, type);
    typeCommand(revisions, type)
      .description(`The revisions of one ${type.singular}`)
      .argument(`<${type.singular}>`)
      .argument('[from]', 'Shows what changed from this revision.', wholeNumber)
      .argument('[to]', 'Up to this one; the current one unless given.', wholeNumber)
      .action((name: string, from?: number, to?: number) =>
        from === undefined ? history.list(name) : history.compare(name, from, to),
      );

    const command = typeCommand(rollback, type)
      .description(`Roll one ${type.singular} back`)
      .argument(`<${type.singular}>`)
      .argument('<revision>', 'The revision whose spec becomes the next one.', wholeNumber)
      .option('--dry-run', 'Shows what would change and changes nothing.');
    const wait = ['job', 'pipeline'].includes(type.singular) ? waitFlags(command, session) : undefined;
    command.action(async (name: string, revision: number, { dryRun }: { dryRun?: boolean }) => {
      await history.rollBack(name, revision, dryRun);
      await wait?.({ [type.singular]: [name] });
    });
  }
}

class History {
  readonly #session: Session;
  readonly #type: AnyListing;

  constructor(session: Session, type: AnyListing) {
    this.#session = session;
    this.#type = type;
  }

  async list(name: string): Promise<void> {
    const page = await allPages((query) => this.#call<Page<Revision>>('revisions', name, { query }));
    const lines = table(page.items, {
      REVISION: (item) => item.revision,
      DATE: (item) => item.date,
      BY: (item) => item.by,
      REASON: (item) => item.reason,
      CHANGED: (item) => shortened(changedKeys(item.changes)),
    });
    this.#session.print.result(page, lines);
  }

  async compare(name: string, from: number, to?: number): Promise<void> {
    const changes = await this.#changes(name, from, to ?? (await this.#current(name)));
    this.#session.print.result({ changes }, changeLines(changes), 'No changes.');
  }

  async rollBack(name: string, revision: number, dryRun?: boolean): Promise<void> {
    const resource = await this.#call<CommonView>('rollback', name, {
      query: { dryRun },
      body: { revision },
    });
    const changes = dryRun ? await this.#changes(name, await this.#current(name), revision) : [];
    const line = did(
      `rolled ${this.#type.singular.replaceAll('-', ' ')} ${name} back to revision ${revision}`,
      dryRun,
    );
    this.#session.print.result(resource, [
      line,
      ...indent(changeLines(changes)),
      ...actionDiff(resource.dependents ?? [], dryRun),
    ]);
  }

  async #current(name: string): Promise<number> {
    return (await this.#call<CommonView>('get', name, {})).revision;
  }

  async #changes(name: string, from: number, to: number): Promise<Change[]> {
    return (await this.#call<{ changes: Change[] }>('diff', name, { query: { from, to } })).changes;
  }

  #call<T>(verb: string, name: string, input: Parameters<typeof callNamed>[3]): Promise<T> {
    return callNamed(this.#session, `${this.#type.plural}.${verb}` as OperationId, name, input);
  }
}
