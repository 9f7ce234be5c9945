//! The operations of the IR, and what they mean.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOp {
    CountOnes,
    TrailingZeros,
}

/// Arithmetic wraps, shifts take their amount modulo 64, and comparisons give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// The high half of the signed product.
    MultiplyHigh,
    /// Towards zero. A divisor of 0 or -1 counts as 1.
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    /// Unsigned.
    ShiftRight,
    Min,
    Max,
    Equal,
    Less,
    /// `Less`, unsigned.
    Below,
}

/// The arithmetic for which overflow is an error in the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum CheckedOp {
    Add,
    Subtract,
    Multiply,
}

impl UnaryOp {
    pub(super) fn fold(self, a: i64) -> i64 {
        match self {
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
        }
    }
}

impl BinaryOp {
    pub(super) fn fold(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh => ((i128::from(a) * i128::from(b)) >> 64) as i64,
            Self::Divide if b == 0 || b == -1 => a,
            Self::Divide => a / b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::Below => ((a as u64) < b as u64).into(),
        }
    }

    pub(super) fn commutes(self) -> bool {
        match self {
            Self::Add | Self::Multiply | Self::MultiplyHigh | Self::And | Self::Or | Self::Xor => true,
            Self::Min | Self::Max | Self::Equal => true,
            Self::Subtract | Self::Divide | Self::ShiftLeft | Self::ShiftRight | Self::Less | Self::Below => false,
        }
    }

    pub fn is_comparison(self) -> bool {
        match self {
            Self::Equal | Self::Less | Self::Below => true,
            Self::Add | Self::Subtract | Self::Multiply | Self::MultiplyHigh | Self::Divide => false,
            Self::And | Self::Or | Self::Xor | Self::ShiftLeft | Self::ShiftRight | Self::Min | Self::Max => false,
        }
    }
}

impl CheckedOp {
    pub(super) fn wrapping(self) -> BinaryOp {
        match self {
            Self::Add => BinaryOp::Add,
            Self::Subtract => BinaryOp::Subtract,
            Self::Multiply => BinaryOp::Multiply,
        }
    }
}
