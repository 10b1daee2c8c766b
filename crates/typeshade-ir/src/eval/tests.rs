use super::*;
use crate::Builtin;

fn floats<const N: usize>(components: [f32; N]) -> Value {
    Value::from_components(components.map(Literal::F32))
}

fn call<const N: usize>(builtin: Builtin, args: [Value; N]) -> Value {
    math(builtin, &args).unwrap()
}

#[test]
fn integer_division_has_an_answer_for_every_pair() {
    let cases = [(7, 0, 7, 0), (i32::MIN, -1, i32::MIN, 0), (-7, 2, -3, -1)];
    for (a, b, quotient, remainder) in cases {
        assert_eq!(binary(BinaryOp::Divide, &a.into(), &b.into()), quotient.into());
        assert_eq!(binary(BinaryOp::Remainder, &a.into(), &b.into()), remainder.into());
    }
}

#[test]
fn shifts_count_modulo_32_and_keep_the_sign() {
    assert_eq!(binary(BinaryOp::ShiftLeft, &1_u32.into(), &33_u32.into()), 2_u32.into());
    assert_eq!(binary(BinaryOp::ShiftRight, &(-8).into(), &1_u32.into()), (-4).into());
    assert_eq!(binary(BinaryOp::ShiftRight, &u32::MAX.into(), &31_u32.into()), 1_u32.into());
}

#[test]
fn floats_saturate_to_the_integers_that_they_hold() {
    assert_eq!(convert_scalar(Literal::F32(1e20), Scalar::I32), Literal::I32(2_147_483_520));
    assert_eq!(convert_scalar(Literal::F32(-1e20), Scalar::I32), Literal::I32(i32::MIN));
    assert_eq!(convert_scalar(Literal::F32(1e20), Scalar::U32), Literal::U32(4_294_967_040));
    assert_eq!(convert_scalar(Literal::F32(-3.5), Scalar::U32), Literal::U32(0));
    assert_eq!(convert_scalar(Literal::I32(-1), Scalar::U32), Literal::U32(u32::MAX));
}

#[test]
fn each_f32_step_rounds_and_an_f64_does_not() {
    assert_eq!(call(Builtin::Dot, [floats([16_777_216.0, 1.0, 1.0]), floats([1.0; 3])]), 16_777_216_f32.into());
    assert_eq!(call(Builtin::Mix, [1e9_f64.into(), (1e9_f64 + 2.0).into(), 0.5_f32.into()]), (1e9_f64 + 1.0).into());
}

#[test]
fn rounding_and_remainders_follow_the_dialect() {
    assert_eq!(call(Builtin::Round, [floats([0.5, 1.5, 2.5, -1.5])]), floats([0.0, 2.0, 2.0, -2.0]));
    assert_eq!(call(Builtin::Fract, [(-0.25_f32).into()]), 0.75_f32.into());
    assert_eq!(call(Builtin::Mod, [floats([-1.0, 7.0]), 3_f32.into()]), floats([2.0, 1.0]));
    assert_eq!(binary(BinaryOp::Remainder, &(-1_f32).into(), &3_f32.into()), (-1_f32).into());
    assert_eq!(call(Builtin::Abs, [i32::MIN.into()]), i32::MIN.into());
    assert_eq!(call(Builtin::Sign, [(-9).into()]), (-1).into());
    assert_eq!(call(Builtin::Min, [f32::NAN.into(), 1_f32.into()]), 1_f32.into());
}

#[test]
fn matrices_are_columns() {
    let matrix = Value::composite([floats([1.0, 2.0]), floats([3.0, 4.0]), floats([5.0, 6.0])]);
    let multiply = |left: &Value, right: &Value| binary(BinaryOp::Multiply, left, right);
    assert_eq!(multiply(&matrix, &floats([1.0, 10.0, 100.0])), floats([531.0, 642.0]));
    assert_eq!(multiply(&floats([1.0, 10.0]), &matrix), floats([21.0, 43.0, 65.0]));
    let square = multiply(&matrix, &call(Builtin::Transpose, [matrix.clone()]));
    assert_eq!(square, Value::composite([floats([35.0, 44.0]), floats([44.0, 56.0])]));
    let columns = [[2.0, 0.0, 1.0, 3.0], [1.0, 1.0, 0.0, 2.0], [0.0, 3.0, 1.0, 1.0], [4.0, 1.0, 2.0, 0.0]];
    assert_eq!(call(Builtin::Determinant, [Value::composite(columns.map(floats))]), (-32_f32).into());
}

#[test]
fn bit_fields_are_cut_at_the_end_of_the_word() {
    let extract = |x: Value, offset: u32, count: u32| call(Builtin::ExtractBits, [x, offset.into(), count.into()]);
    assert_eq!(extract(0xf000_0000_u32.into(), 28, 10), 15_u32.into());
    assert_eq!(extract(0xf0.into(), 4, 4), (-1).into());
    assert_eq!(extract((-1).into(), 3, 0), 0.into());
    assert_eq!(extract((-5).into(), 0, 32), (-5).into());
    assert_eq!(extract(u32::MAX.into(), 40, 4), 0_u32.into());
    let inserted = call(Builtin::InsertBits, [0x1234_u32, 0xffff, 28, 8].map(Value::from));
    assert_eq!(inserted, 0xf000_1234_u32.into());
    for (x, position) in [(0, -1), (-1, -1), (-2, 0), (i32::MIN, 30), (5, 2)] {
        assert_eq!(call(Builtin::FirstLeadingBit, [x.into()]), position.into());
    }
}

#[test]
fn packing_puts_the_first_component_in_the_low_bits() {
    assert_eq!(call(Builtin::Pack4x8unorm, [floats([0.0, 0.5, 2.0, -1.0])]), 0x00ff_8000_u32.into());
    assert_eq!(call(Builtin::Pack4x8snorm, [floats([-1.0, 1.0, 0.0, -3.0])]), 0x8100_7f81_u32.into());
    assert_eq!(call(Builtin::Unpack2x16snorm, [0x7fff_8000_u32.into()]), floats([-1.0, 1.0]));
    assert_eq!(call(Builtin::Pack2x16float, [floats([1.0, -2.0])]), 0xc000_3c00_u32.into());
    assert_eq!(call(Builtin::Dot4I8Packed, [0x0000_02ff_u32.into(), 0x0000_0305_u32.into()]), 1.into());
}

#[test]
fn every_math_builtin_of_the_core_ir_is_computed() {
    let written_out = [Builtin::Log10, Builtin::Random];
    let is_held = |builtin: &&Builtin| builtin.class() == crate::BuiltinClass::Math && !written_out.contains(builtin);
    for &builtin in Builtin::ALL.iter().filter(is_held) {
        let signature = builtin.signatures()[0];
        let vector = floats([1.0, 2.0, 3.0, 4.0]);
        let argument = if signature.contains("m: mat") { Value::composite(vec![vector; 4]) } else { vector };
        let args = vec![argument; signature.matches(',').count() + 1];
        assert!(math(builtin, &args).is_some(), "{}", builtin.name());
    }
}
