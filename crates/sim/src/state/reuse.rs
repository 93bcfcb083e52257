//! Copying one state over another without allocating.

/// A derived `clone_from` throws away the memory of a struct's lists, and this one keeps it.
macro_rules! clone_by_field {
    ($type:ident { $($field:ident),+ }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)+
            }
        }
    };
}
pub(super) use clone_by_field;
