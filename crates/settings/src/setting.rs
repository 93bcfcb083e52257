//! One setting: its name, and how it is read and written.

use xpilot_client::controls::Action;
use xpilot_formats::Diagnostic;

use crate::Settings;
use crate::forms::{self, Form};

/// What can be understood of a text applies, even if there is an error about the rest.
type Read = dyn Fn(&mut Settings, &str) -> Result<(), Diagnostic> + Send + Sync;

pub(crate) struct Setting {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) read: Box<Read>,
    pub(crate) write: Box<dyn Fn(&Settings) -> String + Send + Sync>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Plain,
    Switch,
    /// Something that the menu remembers, and that is no flag.
    Memory,
    Keys(Action),
    Button,
}

pub(crate) fn field<T: 'static>(
    name: &'static str,
    Form {
        wanted,
        read,
        write,
    }: Form<T>,
    get: impl Fn(&Settings) -> &T + Send + Sync + 'static,
    get_mut: impl Fn(&mut Settings) -> &mut T + Send + Sync + 'static,
) -> Setting {
    Setting {
        name: name.to_owned(),
        kind: if wanted == forms::YES_OR_NO {
            Kind::Switch
        } else {
            Kind::Plain
        },
        read: Box::new(move |settings, text| {
            // Saved files have many an empty value.
            if !text.is_empty() {
                *get_mut(settings) = read(text).ok_or_else(|| bad_value(name, &wanted, text))?;
            }
            Ok(())
        }),
        write: Box::new(move |settings| write(get(settings))),
    }
}

pub(crate) fn bad_value(name: &str, wanted: &str, text: &str) -> Diagnostic {
    Diagnostic::error("bad-value", format!("{name} takes {wanted}, not `{text}`"))
}
