//! Makes glibc give large blocks back to the system.
//!
//! Left alone, it raises its thresholds once such a block is freed. Each job's thread then keeps what it has used,
//! which is 14 MB for every change of scene.

use libc::{M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, c_int, mallopt};

/// Less than a picture of the window, and more than a frame's own blocks, which must stay cheap.
const LARGE_BLOCK_BYTES: c_int = 1 << 20;
/// Mesa's software driver frees 2 MB after each frame, and takes it again for the next.
const KEPT_FREE_BYTES: c_int = 4 << 20;

pub(super) fn give_back_large_blocks() {
    #[expect(
        unsafe_code,
        reason = "these only set limits, and glibc takes its own lock for them"
    )]
    unsafe {
        mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
    }
}
