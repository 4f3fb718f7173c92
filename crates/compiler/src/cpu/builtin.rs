//! The operations that the emitter supplies. In scalar code they are calls of `rosehip.cpu.*`.

use crate::llvm::{Builder, Type, Value, address_space};

const PREFIX: &str = "rosehip.cpu.";

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin {
            $($(#[$doc])* $variant,)*
        }

        impl Builtin {
            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The builtin that `instruction` calls, if any.
            pub fn of(instruction: Value) -> Option<Self> {
                match instruction.callee_name()?.strip_prefix(PREFIX)? {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

builtins! {
    /// Takes an axis, as the next three do.
    ThreadId = "thread_id",
    BlockId = "block_id",
    BlockDim = "block_dim",
    GridDim = "grid_dim",
    /// A thread's number in its block, with x fastest.
    ThreadRank = "thread_rank",
    /// How many threads run together.
    GangLanes = "gang_lanes",
    DynamicSharedBytes = "dynamic_shared_bytes",
    CooperativeState = "cooperative_state",
    /// Takes a variable's index and size, and gives its address.
    Variable = "variable",
    /// Takes an offset in one thread's frame, a size, and the distance between two lanes' storage.
    Private = "private",
    IsShared = "is_shared",
    IsPrivate = "is_private",
    /// Takes a vote, and gives the block's count.
    Barrier = "barrier",
    WarpSync = "warp_sync",
    /// Takes four times a lane's number, and a value.
    Shuffle = "shuffle",
    Ballot = "ballot",
    /// Lets other warps run.
    Pause = "pause",
    /// Whether some of the warp's lanes have been set aside in a wait loop.
    Strayed = "strayed",
    SetStrayed = "set_strayed",
    Clock = "clock",
    Allocate = "allocate",
    Free = "free",
    Print = "print",
    AssertFailed = "assert_failed",
    Trap = "trap",
}

impl Builtin {
    /// Whether the result depends only on the arguments and on which thread asks.
    pub fn is_pure(self) -> bool {
        self as u8 <= Self::IsPrivate as u8
    }

    /// Whether the threads of a warp take part together.
    pub fn is_collective(self) -> bool {
        matches!(self, Self::Barrier | Self::WarpSync | Self::Shuffle | Self::Ballot)
    }

    fn result(self) -> Type {
        use Builtin::*;
        match self {
            CooperativeState | Variable | Allocate => Type::pointer(),
            Private => Type::pointer_in(address_space::PRIVATE),
            IsShared | IsPrivate | Strayed => Type::int(1),
            Ballot | Clock => Type::int(64),
            WarpSync | Pause | SetStrayed | Free | AssertFailed | Trap => Type::void(),
            ThreadId | BlockId | BlockDim | GridDim | ThreadRank | GangLanes
            | DynamicSharedBytes | Barrier | Shuffle | Print => Type::int(32),
        }
    }

    pub fn call(self, builder: &Builder, arguments: &[Value]) -> Value {
        let call =
            builder.call_named(&format!("{PREFIX}{}", self.name()), self.result(), arguments);
        let attributes: &[&str] = match self {
            _ if self.is_pure() => &["memory", "speculatable", "willreturn"],
            Self::Shuffle | Self::Ballot => &["memory", "convergent", "willreturn"],
            Self::AssertFailed | Self::Trap => &["noreturn", "cold"],
            _ => &["convergent"],
        };
        let callee = call.callee().expect("the call is direct");
        callee.add_attributes(attributes);
        callee.add_attributes(&["nounwind"]);
        call
    }
}

/// The constant argument `index` of a builtin's call.
pub fn constant_argument(call: Value, index: usize) -> i64 {
    call.operand(index).as_int().expect("this argument is always a constant")
}
