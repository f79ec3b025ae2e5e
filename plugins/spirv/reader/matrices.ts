/** Matrix arithmetic. A matrix is an array of its columns. */
import { type Builder, I32, int, memberCount, poison, type Type, type Value, zero } from 'passmill';
import { range } from 'passmill/low-level';
import { Op } from '../../../passes/spirv/enums.generated.ts';

const lane = (b: Builder, vector: Value, index: number): Value => b.extractElement(vector, int(I32, index));
const columnsOf = (b: Builder, matrix: Value): Value[] =>
  range(memberCount(matrix.type)).map((index) => b.extractValue(matrix, index));

function splat(b: Builder, scalar: Value, shape: Type, name = '.splat'): Value {
  const first = b.insertElement(poison(shape), scalar, 0, '.splatinsert');
  return b.shuffle(first, undefined, Array<number>(memberCount(shape)).fill(0), name);
}

const matrixOf = (b: Builder, type: Type, column: (index: number) => Value): Value =>
  range(memberCount(type)).reduce<Value>((matrix, index) => b.insertValue(matrix, column(index), index), poison(type));

const vectorOf = (b: Builder, type: Type, component: (index: number) => Value): Value =>
  range(memberCount(type)).reduce<Value>(
    (vector, index) => b.insertElement(vector, component(index), index),
    poison(type),
  );

/** The sum of the columns, each scaled by a component of the vector. */
function timesVector(b: Builder, matrix: Value, vector: Value): Value {
  const [column] = matrix.type.parts;
  return range(memberCount(matrix.type)).reduce<Value>((sum, index) => {
    const factor = splat(b, lane(b, vector, index), column);
    return b.binary('fadd', sum, b.binary('fmul', factor, b.extractValue(matrix, index)));
  }, zero(column));
}

function transpose(b: Builder, matrix: Value, type: Type): Value {
  const columns = columnsOf(b, matrix);
  const rows = memberCount(type);
  const pair = (first: number, row: number): Value => b.shuffle(columns[first], columns[first + 1], [row, rows + row]);
  return matrixOf(b, type, (row) => {
    if (columns.length !== rows || rows === 3)
      return vectorOf(b, type.parts[0], (index) => lane(b, columns[index], row));
    return rows === 2 ? pair(0, row) : b.shuffle(pair(0, row), pair(2, row), range(4));
  });
}

export const MATRIX_OPERATIONS: readonly (readonly [Op, (b: Builder, values: Value[], type: Type) => Value])[] = [
  [Op.VectorTimesScalar, (b, [vector, scalar], type) => b.binary('fmul', vector, splat(b, scalar, type, ''), 'scale')],
  [
    Op.MatrixTimesScalar,
    (b, [matrix, scalar], type) => {
      const factor = splat(b, scalar, type.parts[0], '');
      return matrixOf(b, type, (index) => b.binary('fmul', b.extractValue(matrix, index), factor));
    },
  ],
  [Op.MatrixTimesVector, (b, [matrix, vector]) => timesVector(b, matrix, vector)],
  [
    Op.MatrixTimesMatrix,
    (b, [left, right], type) => matrixOf(b, type, (index) => timesVector(b, left, b.extractValue(right, index))),
  ],
  [
    Op.VectorTimesMatrix,
    (b, [vector, matrix], type) =>
      vectorOf(b, type, (index) => {
        const products = b.binary('fmul', vector, b.extractValue(matrix, index));
        return range(memberCount(vector.type))
          .map((at) => lane(b, products, at))
          .reduce((sum, product) => b.binary('fadd', sum, product));
      }),
  ],
  [
    Op.OuterProduct,
    (b, [left, right], type) =>
      matrixOf(b, type, (index) => b.binary('fmul', left, splat(b, lane(b, right, index), left.type))),
  ],
  [Op.Transpose, (b, [matrix], type) => transpose(b, matrix, type)],
];
