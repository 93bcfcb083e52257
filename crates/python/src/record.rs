//! Plain data for Python to read.

use glam::Vec2;

/// A position or a velocity, which Python gets as a tuple.
pub(crate) type Pair = (f32, f32);

pub(crate) fn pair(vector: Vec2) -> Pair {
    vector.into()
}

/// A variant's name as Python would spell it, such as `emergency_shield`.
pub(crate) fn name_of(variant: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// Declares classes whose fields Python can read, compare and print, but not change.
macro_rules! records {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[pyo3::pyclass(module = "xpilot", frozen, get_all, eq)]
        #[derive(Clone, Default, PartialEq)]
        pub(crate) struct $name {
            $($field: $kind,)*
        }

        #[pyo3::pymethods]
        impl $name {
            fn __repr__(this: &pyo3::Bound<'_, Self>) -> pyo3::PyResult<String> {
                let shown = |field| pyo3::PyResult::Ok(format!("{field}={}", this.getattr(field)?.repr()?));
                let fields = [$(shown(stringify!($field))?),*];
                Ok(format!("{}({})", stringify!($name), fields.join(", ")))
            }
        }
    )*};
}
pub(crate) use records;
