/** The control-flow graph of one version of a function, as a picture. */
import { Graph, layout } from '@dagrejs/dagre';
import { labelOf, type Row, targetsOf } from './code.ts';
import { html, svg } from './dom.ts';

interface FlowBlock {
  readonly name: string;
  readonly targets: string[];
  size: number;
  isChanged: boolean;
}

/** Laying out more takes seconds, so it waits for a click. */
const DRAWN_AT_ONCE = 150;
/** The layout recurses along the longest path. */
const MOST_BLOCKS = 1000;
const [CHARACTER_WIDTH, HEIGHT] = [6.7, 34];

function blocksOf(rows: readonly Row[], lines: readonly string[]): FlowBlock[] {
  const blocks: FlowBlock[] = [];
  for (const { kind, line } of rows) {
    const text = lines[line];
    const [label, isCode] = [labelOf(text), text.startsWith('  ')];
    if (kind !== 'removed' && (label || (isCode && !blocks.length)))
      blocks.push({ name: label ?? '(entry)', targets: [], size: 0, isChanged: false });
    const block = blocks.at(-1);
    if (!block || !isCode) continue;
    block.isChanged ||= kind !== 'same';
    if (kind === 'removed') continue;
    block.size += Number(/^ {2}[^ \]]/.test(text));
    block.targets.push(...targetsOf(text));
  }
  return blocks;
}

function picture(blocks: readonly FlowBlock[]): Element {
  const graph = new Graph().setGraph({ nodesep: 18, ranksep: 26, marginx: 10, marginy: 10 });
  const captionOf = ({ size }: FlowBlock): string => `${size} instruction${size === 1 ? '' : 's'}`;
  for (const block of blocks)
    graph.setNode(block.name, { width: 14 + CHARACTER_WIDTH * Math.max(block.name.length, 13), height: HEIGHT });
  for (const { name, targets } of blocks)
    for (const target of targets) if (graph.hasNode(target)) graph.setEdge(name, target, {});
  layout(graph);
  const edges = graph.edges().map((edge) => {
    const points: { x: number; y: number }[] = graph.edge(edge).points;
    return svg('polyline', { points: points.map(({ x, y }) => `${x},${y}`).join(' '), 'marker-end': 'url(#arrow)' });
  });
  const nodes = blocks.map((block) => {
    const { x, y, width } = graph.node(block.name);
    return svg(
      'g',
      {
        class: block.isChanged ? 'block changed' : 'block',
        transform: `translate(${x},${y})`,
        'data-value': block.name,
      },
      svg('rect', { x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: 4 }),
      svg('text', { y: -2 }, block.name),
      svg('text', { y: 11, class: 'caption' }, captionOf(block)),
    );
  });
  const arrow = svg(
    'marker',
    { id: 'arrow', refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: 'auto' },
    svg('path', { d: 'M0,0L6,3L0,6z' }),
  );
  const { width, height } = graph.graph();
  return svg(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': 'Control-flow graph' },
    arrow,
    edges,
    nodes,
  );
}

export function flowGraph(rows: readonly Row[], lines: readonly string[]): Element {
  const blocks = blocksOf(rows, lines);
  if (!blocks.length) return html('p', {}, 'There are no blocks.');
  if (blocks.length <= DRAWN_AT_ONCE) return picture(blocks);
  if (blocks.length > MOST_BLOCKS)
    return html('p', {}, `${blocks.length} blocks are too many to draw. -dot-cfg writes them for Graphviz.`);
  const button: Element = html(
    'button',
    { class: 'fold', click: () => button.replaceWith(picture(blocks)) },
    `Draw ${blocks.length} blocks`,
  );
  return button;
}
