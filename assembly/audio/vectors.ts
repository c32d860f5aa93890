// Small steps on four floats that the decoders share. They are exported in a list, since the compiler takes a function
// that is declared with `export` for one that JavaScript may call, and warns of its vectors.

function mul(x: v128, y: v128): v128 {
  return f32x4.mul(x, y);
}

function add(x: v128, y: v128): v128 {
  return f32x4.add(x, y);
}

function sub(x: v128, y: v128): v128 {
  return f32x4.sub(x, y);
}

/** The real and imaginary parts of a product with the two vectors at `twiddle`. */
function productRe(re: v128, im: v128, twiddle: usize): v128 {
  return sub(mul(re, v128.load(twiddle)), mul(im, v128.load(twiddle, 16)));
}

function productIm(re: v128, im: v128, twiddle: usize): v128 {
  return add(mul(re, v128.load(twiddle, 16)), mul(im, v128.load(twiddle)));
}

/** Only damage gives samples past four times full scale. */
function bounded(x: v128): v128 {
  return f32x4.pmin(f32x4.pmax(x, f32x4.splat(-4)), f32x4.splat(4));
}

export { add, bounded, mul, productIm, productRe, sub };
