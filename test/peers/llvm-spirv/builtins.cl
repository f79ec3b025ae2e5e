// The OpenCL builtins that LLVM's intrinsics and vector casts come back from SPIR-V as, for running such IR with lli.
#define BUILTIN __attribute__((overloadable))
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define VECTORS(T) \
  typedef T T##2 __attribute__((ext_vector_type(2))); \
  typedef T T##3 __attribute__((ext_vector_type(3))); \
  typedef T T##4 __attribute__((ext_vector_type(4)));
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint) VECTORS(long) VECTORS(ulong)
VECTORS(float) VECTORS(double)

#define INTEGER(T, BITS) \
  BUILTIN T abs(T x) { return __builtin_elementwise_max(x, (T)-x); } \
  BUILTIN T clz(T x) { return __builtin_elementwise_clzg(x, (T)BITS); } \
  BUILTIN T ctz(T x) { return __builtin_elementwise_ctzg(x, (T)BITS); } \
  BUILTIN T popcount(T x) { return __builtin_elementwise_popcount(x); } \
  BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); } \
  BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }
#define INTEGERS(T, BITS) INTEGER(T, BITS) INTEGER(u##T, BITS) INTEGER(T##2, BITS) INTEGER(u##T##2, BITS)
INTEGERS(char, 8) INTEGERS(short, 16) INTEGERS(int, 32) INTEGERS(long, 64)

#define HIGH_PRODUCT(T, WIDE) BUILTIN T mul_hi(T x, T y) { return (WIDE)x * y >> 8 * sizeof x; }
HIGH_PRODUCT(int, long) HIGH_PRODUCT(uint, ulong) HIGH_PRODUCT(long, _BitInt(128)) HIGH_PRODUCT(ulong, unsigned _BitInt(128))

#define REAL(T) \
  BUILTIN T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); } \
  BUILTIN T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); } \
  BUILTIN T fabs(T x) { return __builtin_elementwise_abs(x); } \
  BUILTIN T mad(T x, T y, T z) { return x * y + z; }
REAL(float) REAL(float2) REAL(double)

#define CONVERT(TO, FROM) BUILTIN TO convert_##TO(FROM x) { return __builtin_convertvector(x, TO); }
#define FROM_ALL(TO, N) \
  CONVERT(TO##N, char##N) CONVERT(TO##N, uchar##N) CONVERT(TO##N, short##N) CONVERT(TO##N, ushort##N) \
  CONVERT(TO##N, int##N) CONVERT(TO##N, uint##N) CONVERT(TO##N, long##N) CONVERT(TO##N, ulong##N)
#define TO_ALL(N) FROM_ALL(char, N) FROM_ALL(short, N) FROM_ALL(int, N) FROM_ALL(long, N)
TO_ALL(2) TO_ALL(4)

#define SATURATE(T, LOW, HIGH) \
  BUILTIN T convert_##T##_sat(float x) { return x != x ? 0 : x <= (float)(LOW) ? LOW : x >= (float)(HIGH) ? HIGH : (T)x; }
SATURATE(int, -0x7fffffff - 1, 0x7fffffff) SATURATE(uint, 0, 0xffffffffu)
SATURATE(long, -0x7fffffffffffffffl - 1, 0x7fffffffffffffffl) SATURATE(ulong, 0, 0xfffffffffffffffful)
