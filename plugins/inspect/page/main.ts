/** The report's script. It runs in the browser, and draws only the version of the function that is chosen. */
import type { Handle, History, Report, TrailStep } from '../report/data.ts';
import { highlighted, listing, mentions, type Row, rowsBetween } from './code.ts';
import { html, show } from './dom.ts';
import { flowGraph } from './graph.ts';

const MOST_FUNCTIONS = 500;
const MOST_REMARKS = 500;

class Page {
  private history: History | undefined;
  private version = 0;
  /** The pass that the list of functions is narrowed to. */
  private pass: number | undefined;
  private marked: string | undefined;
  private readonly search = html('input', {
    type: 'search',
    placeholder: 'Filter',
    'aria-label': 'Filter the functions',
    input: () => this.drawFunctions(),
  });
  private readonly showsAll = html('input', { type: 'checkbox', change: () => this.drawCode() });
  private readonly title = html('span', { class: 'subject' });
  private readonly panes = Object.fromEntries(
    ['passes', 'functions', 'steps', 'code', 'graph', 'handles', 'remarks'].map((id) => [
      id,
      html('div', { id, class: 'pane' }),
    ]),
  );
  private readonly highlight = new CSSStyleSheet();

  constructor(private readonly report: Report) {
    const { panes } = this;
    const section = (id: string, ...heading: (Node | string)[]): Node =>
      html('section', { class: id }, html('h2', {}, heading), panes[id]);
    document.title = `${report.input} - passmill report`;
    document.adoptedStyleSheets = [this.highlight];
    document.body.append(
      html(
        'header',
        {},
        html('h1', {}, report.input),
        html('code', {}, report.command),
        !!report.failure && html('pre', { id: 'failure' }, report.failure),
      ),
      html('nav', {}, section('passes', 'Passes'), section('functions', 'Functions', this.search)),
      html('main', {}, section('steps', this.title, html('label', {}, this.showsAll, 'Unchanged lines')), panes.code),
      html(
        'aside',
        {},
        section('graph', 'Control flow'),
        section('handles', 'Images and samplers'),
        section('remarks', 'Remarks'),
      ),
    );
    document.addEventListener('click', ({ target }) => this.mark(target as Element));
    document.addEventListener('keydown', ({ key, target }) => {
      const version = this.version + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN);
      if (target !== this.search && this.history?.versions[version]) this.choose(this.history, version);
    });
    this.choosePass(undefined);
  }

  private passName(pass: number): string {
    return this.report.passes[pass]?.name ?? 'input';
  }

  private choosePass(pass: number | undefined): void {
    this.pass = pass;
    this.drawPasses();
    const listed = this.listedFunctions();
    const first = listed.find((history) => history === this.history) ?? listed[0];
    if (first) this.choose(first);
    else this.drawFunctions();
  }

  private choose(history: History, version?: number): void {
    const isNew = history !== this.history;
    this.history = history;
    this.version =
      version ??
      Math.max(
        history.versions.findIndex(({ pass }) => (this.pass === undefined ? pass >= 0 : pass === this.pass)),
        0,
      );
    this.title.textContent = history.name;
    this.drawFunctions();
    this.drawSteps();
    this.drawCode();
    this.panes.code.scrollTop = 0;
    const rows = this.rows();
    show(this.panes.graph, flowGraph(rows, this.report.lines));
    if (isNew) this.drawNotes(history.name);
  }

  /** A click on a value marks it wherever it stands, in all versions. A second click ends that. */
  private mark(target: Element): void {
    const name = target.closest('[data-value]')?.getAttribute('data-value');
    if (!name) return;
    const func = target.closest('[data-func]')?.getAttribute('data-func');
    const home = this.report.histories.find((history) => history.name === func && history !== this.history);
    this.marked = name === this.marked && !home ? undefined : name;
    this.highlight.replaceSync(this.marked ? `[data-value="${CSS.escape(name)}"] { --mark: var(--marked); }` : '');
    if (home) this.choose(home, 0);
    else this.drawSteps();
    if (!this.panes.code.contains(target)) {
      this.drawCode();
      const places = [...this.panes.code.querySelectorAll(`[data-value="${CSS.escape(name)}"]`)];
      (places.find((place) => place.textContent !== name) ?? places[0])?.scrollIntoView({ block: 'center' });
    }
  }

  private rows(): Row[] {
    const { versions } = this.history!;
    const { pass, lines } = versions[this.version];
    return pass < 0
      ? lines.map((line) => ({ kind: 'same', line }))
      : rowsBetween(versions[this.version - 1]?.lines ?? [], lines);
  }

  private drawPasses(): void {
    const { passes } = this.report;
    const longest = Math.max(...passes.map(({ milliseconds }) => milliseconds));
    const rows = passes.map(({ name, milliseconds, runs, changes }, pass) =>
      html(
        'button',
        {
          class: changes ? 'item' : 'item idle',
          title: `${name}: ${changes} of ${runs} runs changed the IR`,
          'aria-pressed': String(pass === this.pass),
          click: () => this.choosePass(pass === this.pass ? undefined : pass),
        },
        html('span', { class: 'name' }, name),
        html('small', {}, `${changes}/${runs}`),
        html('progress', { max: longest || 1, value: milliseconds }),
        html('small', { class: 'time' }, `${milliseconds.toFixed(1)} ms`),
      ),
    );
    show(this.panes.passes, rows.length ? rows : html('p', {}, 'No pass ran.'));
  }

  /** Kernels first, then other functions. */
  private listedFunctions(): History[] {
    return this.report.histories
      .filter(({ name }) => name.includes(this.search.value))
      .filter(({ versions }) => this.pass === undefined || versions.some(({ pass }) => pass === this.pass))
      .sort((a, b) => Number(b.isKernel) - Number(a.isKernel));
  }

  private drawFunctions(): void {
    const listed = this.listedFunctions();
    const rows = listed.slice(0, MOST_FUNCTIONS).map((history) => {
      const { name, isKernel, versions } = history;
      const sizes = [versions[0].pass < 0 ? versions[0].lines.length : 0, versions.at(-1)!.lines.length];
      return html(
        'button',
        {
          class: 'item',
          title: name,
          'aria-pressed': String(history === this.history),
          click: () => this.choose(history),
        },
        html(isKernel ? 'b' : 'span', { class: 'name' }, name),
        html('small', {}, `${sizes.join(' → ')} lines`),
      );
    });
    show(
      this.panes.functions,
      rows,
      listed.length > rows.length && html('p', {}, `The filter finds ${listed.length - rows.length} more.`),
    );
  }

  /** With a marked value, each step tells whether it holds the value, and whether it changed a line that does. */
  private drawSteps(): void {
    const { history, marked } = this;
    let earlier = '';
    const steps = history!.versions.map(({ pass, lines }, version) => {
      const marks = marked ? lines.filter((line) => mentions(this.report.lines[line], marked)).join() : '';
      const state = marks !== earlier && pass >= 0 ? 'touches' : marks ? 'holds' : '';
      earlier = marks;
      const attributes = {
        class: `step ${state}`,
        'aria-pressed': String(version === this.version),
        click: () => this.choose(history!, version),
      };
      return html('button', attributes, this.passName(pass));
    });
    show(this.panes.steps, steps);
  }

  private drawCode(): void {
    const { lines } = this.report;
    const { marked } = this;
    const showsAll = this.showsAll.checked || this.history!.versions[this.version].pass < 0;
    const isWanted = ({ kind, line }: Row): boolean =>
      showsAll || kind !== 'same' || (!!marked && mentions(lines[line], marked));
    show(this.panes.code, listing(this.rows(), lines, isWanted));
  }

  /** The handles whose trails pass through the function, and the remarks about it or about no function. */
  private drawNotes(name: string): void {
    const { handles, remarks } = this.report;
    const own = handles.filter(
      ({ kernel, trails }) => kernel === name || trails.flat().some(({ func }) => func === name),
    );
    show(this.panes.handles, own.length ? own.map((handle) => handleView(handle, name)) : html('p', {}, 'None.'));
    const said = remarks.filter(({ func }) => func === name || !func);
    const rows = said
      .slice(0, MOST_REMARKS)
      .map(({ severity, pass, message }) =>
        html('div', { class: `remark ${severity}` }, html('b', {}, pass), ` ${message}`),
      );
    show(
      this.panes.remarks,
      rows.length ? rows : html('p', {}, 'None.'),
      said.length > rows.length && html('p', {}, `-pass-remarks prints ${said.length - rows.length} more.`),
    );
  }
}

function trailView(steps: readonly TrailStep[]): Node {
  const rows = steps.map(({ func, text }, at) => [
    func !== steps[at - 1]?.func && html('small', {}, `in @${func}`),
    html('div', { class: 'row', 'data-func': func }, highlighted(text)),
  ]);
  return html('div', { class: 'trail' }, rows);
}

function handleView({ kernel, kind, name, details, isLost, trails }: Handle, shown: string): Node {
  const notes = [
    kernel !== shown && `of @${kernel}`,
    isLost ? 'the trail is lost here' : details,
    `${trails.length} use${trails.length === 1 ? '' : 's'}`,
  ];
  const summary = html(
    'summary',
    { class: isLost && 'error' },
    `${kind} `,
    html('code', {}, name),
    html('small', {}, ` ${notes.filter(Boolean).join(', ')}`),
  );
  const view: HTMLDetailsElement = html(
    'details',
    { toggle: () => show(body, view.open && trails.map(trailView)) },
    summary,
  );
  const body = view.appendChild(html('div'));
  return view;
}

new Page(JSON.parse(document.getElementById('report')!.textContent) as Report);
