//! An account is a name and a random token. The token never leaves the player's machine: it signs
//! the server's challenge, so neither an eavesdropper nor a false server learns it. A false server can
//! still pass on the true one's challenge, and so borrow one connection.

use std::fmt;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// From the operating system, so that nobody can guess it.
pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("every supported system has a source of randomness");
    bytes
}

/// Names a database, and so all the servers on it, whatever their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct CommunityId(pub i64);

/// New for each connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Challenge(pub [u8; 32]);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Token([u8; 32]);

impl Token {
    pub fn fresh() -> Self {
        Self(random())
    }

    pub fn answer(&self, Challenge(challenge): Challenge) -> Proof {
        let pair = Ed25519KeyPair::from_seed_unchecked(&self.0).expect("any 32 bytes are a seed");
        Proof { key: pair.public_key().as_ref().into(), signature: pair.sign(&challenge).as_ref().into() }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64.decode(text).ok().and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or("this is no token")
    }
}

impl From<Token> for String {
    fn from(token: Token) -> Self {
        BASE64.encode(token.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Proof {
    key: Vec<u8>,
    signature: Vec<u8>,
}

impl Proof {
    /// The hash that a server stores for the token, if this answers the challenge.
    pub fn check(&self, Challenge(challenge): Challenge) -> Option<String> {
        UnparsedPublicKey::new(&ED25519, &self.key).verify(&challenge, &self.signature).ok()?;
        Some(BASE64.encode(Sha256::digest(&self.key)))
    }
}
