//! The standard library's functions and operators, and the types that each takes and gives.

use crate::time::Part;
use crate::unify::Type::{self, Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Not,
    Negate,
    Arithmetic(Arithmetic),
    Equals,
    NotEquals,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Index,
    Size,
    Contains,
    StartsWith,
    EndsWith,
    Matches,
    Type,
    Dyn,
    Convert(Conversion),
    Get(Part),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Conversion {
    Bool,
    Bytes,
    Double,
    Duration,
    Int,
    String,
    Timestamp,
    Uint,
}

/// Each function, by the name that the parser gives it.
const NAMES: [(&str, Function); 40] = [
    ("!_", Function::Not),
    ("-_", Function::Negate),
    ("_+_", Function::Arithmetic(Arithmetic::Add)),
    ("_-_", Function::Arithmetic(Arithmetic::Subtract)),
    ("_*_", Function::Arithmetic(Arithmetic::Multiply)),
    ("_/_", Function::Arithmetic(Arithmetic::Divide)),
    ("_%_", Function::Arithmetic(Arithmetic::Remainder)),
    ("_==_", Function::Equals),
    ("_!=_", Function::NotEquals),
    ("_<_", Function::Less),
    ("_<=_", Function::LessOrEqual),
    ("_>_", Function::Greater),
    ("_>=_", Function::GreaterOrEqual),
    ("@in", Function::In),
    ("_[_]", Function::Index),
    ("size", Function::Size),
    ("contains", Function::Contains),
    ("startsWith", Function::StartsWith),
    ("endsWith", Function::EndsWith),
    ("matches", Function::Matches),
    ("type", Function::Type),
    ("dyn", Function::Dyn),
    ("bool", Function::Convert(Conversion::Bool)),
    ("bytes", Function::Convert(Conversion::Bytes)),
    ("double", Function::Convert(Conversion::Double)),
    ("duration", Function::Convert(Conversion::Duration)),
    ("int", Function::Convert(Conversion::Int)),
    ("string", Function::Convert(Conversion::String)),
    ("timestamp", Function::Convert(Conversion::Timestamp)),
    ("uint", Function::Convert(Conversion::Uint)),
    ("getFullYear", Function::Get(Part::Year)),
    ("getMonth", Function::Get(Part::Month)),
    ("getDayOfYear", Function::Get(Part::DayOfYear)),
    ("getDayOfMonth", Function::Get(Part::DayOfMonth)),
    ("getDate", Function::Get(Part::Date)),
    ("getDayOfWeek", Function::Get(Part::DayOfWeek)),
    ("getHours", Function::Get(Part::Hours)),
    ("getMinutes", Function::Get(Part::Minutes)),
    ("getSeconds", Function::Get(Part::Seconds)),
    ("getMilliseconds", Function::Get(Part::Milliseconds)),
];

/// The types of a function's operands, and then that of its result.
pub(crate) type Signature = Vec<Type>;

impl Function {
    pub(crate) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, function)| *function)
    }

    /// As an author writes it.
    pub(crate) fn name(self) -> &'static str {
        let (name, _) = NAMES.iter().find(|(_, function)| *function == self).expect("it is listed");
        if self == Self::Index { "[]" } else { name.trim_matches(['_', '@']) }
    }

    /// Whether it takes two operands and gives a bool.
    #[inline]
    pub(crate) fn is_a_test(self) -> bool {
        use Function::*;
        matches!(self, Equals | NotEquals | Less | LessOrEqual | Greater | GreaterOrEqual)
            || matches!(self, In | Contains | StartsWith | EndsWith | Matches)
    }

    /// Whether it may be called in this way: as `a.f()`, or else as `f(a)`.
    pub(crate) fn is_called(self, as_method: bool) -> bool {
        match self {
            Self::Size | Self::Matches => true,
            Self::Contains | Self::StartsWith | Self::EndsWith | Self::Get(_) => as_method,
            _ => !as_method,
        }
    }

    /// Its overloads, in cel-go's order, since the first that fits settles an empty list's type.
    /// `unknown` gives a new type variable.
    pub(crate) fn signatures(self, mut unknown: impl FnMut() -> Type) -> Vec<Signature> {
        let (a, b, c) = (unknown(), unknown(), unknown());
        let (list, map) = (Type::list(a.clone()), Type::map(b.clone(), c.clone()));
        match self {
            Self::Not => vec![vec![Bool, Bool]],
            Self::Negate => vec![vec![Double, Double], vec![Int, Int]],
            Self::Arithmetic(operator) => operator.signatures(list),
            Self::Equals | Self::NotEquals => vec![vec![a.clone(), a, Bool]],
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => {
                let ordered = [Bool, Int, Uint, Double, String, Bytes, Timestamp, Duration];
                ordered.map(|ty| vec![ty.clone(), ty, Bool]).into()
            }
            Self::In => vec![vec![a, list, Bool], vec![b, map, Bool]],
            Self::Index => vec![vec![list, Int, a], vec![map, b, c]],
            Self::Size => [Bytes, list, map, String].map(|ty| vec![ty, Int]).into(),
            Self::Contains | Self::StartsWith | Self::EndsWith | Self::Matches => {
                vec![vec![String, String, Bool]]
            }
            Self::Type => vec![vec![a.clone(), Type::of_a_type(a)]],
            Self::Dyn => vec![vec![a, Type::Dyn]],
            Self::Convert(conversion) => {
                let sources = conversion.sources();
                sources.iter().map(|source| vec![source.clone(), sources[0].clone()]).collect()
            }
            Self::Get(part) => {
                let mut all = vec![vec![Timestamp, Int], vec![Timestamp, String, Int]];
                all.extend(part.is_of_a_duration().then(|| vec![Duration, Int]));
                all
            }
        }
    }
}

impl Arithmetic {
    fn signatures(self, list: Type) -> Vec<Signature> {
        let same = |ty: Type| vec![ty; 3];
        let later = vec![Timestamp, Duration, Timestamp];
        match self {
            Self::Add => {
                let mut all = Vec::from([Bytes, Double, Duration].map(same));
                all.extend([vec![Duration, Timestamp, Timestamp], later]);
                all.extend([Int, list, String, Uint].map(same));
                all
            }
            Self::Subtract => {
                let mut all = Vec::from([Double, Duration, Int].map(same));
                all.extend([later, vec![Timestamp, Timestamp, Duration], same(Uint)]);
                all
            }
            Self::Multiply | Self::Divide => [Double, Int, Uint].map(same).into(),
            Self::Remainder => [Int, Uint].map(same).into(),
        }
    }
}

impl Conversion {
    /// The types that it converts from. The first is also the one that it gives.
    fn sources(self) -> &'static [Type] {
        match self {
            Self::Bool => &[Bool, String],
            Self::Bytes => &[Bytes, String],
            Self::Double => &[Double, Int, String, Uint],
            Self::Duration => &[Duration, String],
            Self::Int => &[Int, Double, Duration, String, Timestamp, Uint],
            Self::String => &[String, Bool, Bytes, Double, Duration, Int, Timestamp, Uint],
            Self::Timestamp => &[Timestamp, Int, String],
            Self::Uint => &[Uint, Double, Int, String],
        }
    }
}
