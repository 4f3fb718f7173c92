//! One device's access to the memory of another.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use super::MemoryError;
use crate::{Context, Result, Runtime};

#[derive(Default)]
pub(super) struct Peers(Mutex<Ordinals>);

#[derive(Default)]
struct Ordinals {
    /// The devices that the program has enabled access to.
    enabled: BTreeSet<usize>,
    /// The devices with a pool that this one has been given access to.
    pooled: BTreeSet<usize>,
}

impl Context {
    /// A device is not its own peer.
    pub fn can_access_peer(&self, peer: &Self) -> bool {
        self != peer && self.device().can_access_peer(peer.device())
    }

    /// Whether this device's work may be using memory of `peer`.
    pub(super) fn has_peer(&self, peer: &Self) -> bool {
        let peers = self.memory.peers.0.lock();
        peers.enabled.contains(&peer.ordinal()) || peers.pooled.contains(&peer.ordinal())
    }

    pub fn set_peer_access(&self, peer: &Self, enabled: bool) -> Result<()> {
        let ordinal = peer.ordinal();
        if !self.can_access_peer(peer) {
            return Err(MemoryError::NoPeer { device: self.ordinal(), peer: ordinal }.into());
        }
        let mut peers = self.memory.peers.0.lock();
        match (peers.enabled.contains(&ordinal), enabled) {
            (true, true) => return Err(MemoryError::PeerAlreadyEnabled(ordinal).into()),
            (false, false) => return Err(MemoryError::PeerNotEnabled(ordinal).into()),
            _ if peers.pooled.contains(&ordinal) => {}
            _ => self.device().set_peer_access(peer.device(), enabled)?,
        }
        _ = if enabled { peers.enabled.insert(ordinal) } else { peers.enabled.remove(&ordinal) };
        Ok(())
    }

    /// Opens the memory of `peer` for good, without the program's own setting showing it.
    pub(super) fn reach_memory_of(&self, peer: &Self) -> Result<()> {
        let mut peers = self.memory.peers.0.lock();
        if !peers.enabled.contains(&peer.ordinal()) && !peers.pooled.contains(&peer.ordinal()) {
            self.device().set_peer_access(peer.device(), true)?;
        }
        peers.pooled.insert(peer.ordinal());
        Ok(())
    }

    pub(super) fn disable_all_peers(&self) -> Result<()> {
        let (contexts, enabled) =
            (Runtime::get()?.contexts(), self.memory.peers.0.lock().enabled.clone());
        enabled.into_iter().try_for_each(|peer| self.set_peer_access(&contexts[peer], false))
    }
}
