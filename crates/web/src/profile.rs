//! What a browser plays with, and the secret in the link by which one pilot gets their own.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use axum::http::Uri;
use subtle::ConstantTimeEq;
use xpilot_settings::Settings;

/// A secret is this many hexadecimal digits.
const DIGITS: usize = 32;

/// The settings that a browser starts from, with a name and a ship for where it does not choose.
/// The default is what a stranger gets, and its empty nick suggests none.
#[derive(Clone, Debug)]
pub struct Profile(pub(crate) Settings);

impl From<Settings> for Profile {
    fn from(settings: Settings) -> Self {
        Self(settings)
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self(Settings::new(""))
    }
}

impl Deref for Profile {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.0
    }
}

impl DerefMut for Profile {
    fn deref_mut(&mut self) -> &mut Settings {
        &mut self.0
    }
}

/// Other accounts on this machine can reach the page too, so an address proves nothing. The secret
/// is the first part of the path, where the page's relative addresses all carry it along.
pub(crate) struct Profiles {
    strangers: Arc<Profile>,
    own: Option<(String, Arc<Profile>)>,
}

impl Profiles {
    pub(crate) fn new(own: Option<Profile>) -> io::Result<Self> {
        let mut bytes = [0; DIGITS / 2];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        let secret = format!("{:0DIGITS$x}", u128::from_be_bytes(bytes));
        Ok(Self {
            strangers: Arc::default(),
            own: own.map(|profile| (secret, Arc::new(profile))),
        })
    }

    /// The path of the page for the pilot who started the gateway.
    pub(crate) fn own_path(&self) -> String {
        (self.own.as_ref()).map_or("/".to_owned(), |(secret, _)| format!("/{secret}/"))
    }

    pub(crate) fn is_own(&self, profile: &Arc<Profile>) -> bool {
        !Arc::ptr_eq(profile, &self.strangers)
    }

    /// Takes any secret off the address, and gives the profile that it stands for. One from an
    /// earlier run still leads to the page, so that a tab that was left open can join again.
    pub(crate) fn take_from(&self, uri: &mut Uri) -> Arc<Profile> {
        let mut profile = &self.strangers;
        if let Some((secret, own)) = &self.own
            && let Some((given, rest)) = split_secret(uri)
        {
            if bool::from(given.as_bytes().ct_eq(secret.as_bytes())) {
                profile = own;
            }
            *uri = rest;
        }
        Arc::clone(profile)
    }
}

fn split_secret(uri: &Uri) -> Option<(&str, Uri)> {
    let path = uri.path_and_query()?.as_str().strip_prefix('/')?;
    let (secret, rest) = path.split_at_checked(DIGITS)?;
    let is_secret = secret.bytes().all(|it| it.is_ascii_hexdigit()) && rest.starts_with('/');
    Some((is_secret.then_some(secret)?, rest.parse().ok()?))
}
