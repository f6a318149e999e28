"""The Lua scripts through which every change to Redis is atomic. Times are Redis's own.

A session's head holds:

    stamp         of the newest version
    version       a time in ms that only grows, also across a deletion
    chain         how many records there are from the last full one on
    chain_bytes   their size without the full one;  bytes: the size of the whole log
    at:<stamp>    the place in the chain of each of those records
    lost          set once a hub has found that Redis forgot a write

When Redis is out of memory it refuses a script only at its first write, so a script that stores
data does that first. A script that reads makes its incidental writes with `pcall`.
"""

_NOW = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

# KEYS: head, log, used. ARGV: member, the highest version that the caller has seen.
_UNLESS_LOST = (
    _NOW
    + """
local head = redis.call('HMGET', KEYS[1], 'stamp', 'version', 'chain', 'chain_bytes', 'lost')
local stamp, version, chain = head[1], tonumber(head[2]) or 0, tonumber(head[3]) or 0
if head[5] then return {'lost'} end
if version < tonumber(ARGV[2]) or redis.call('LLEN', KEYS[2]) < chain then
    redis.pcall('HSET', KEYS[1], 'lost', 1)
    redis.pcall('PERSIST', KEYS[1])
    redis.pcall('ZADD', KEYS[3], now, ARGV[1])
    return {'lost'}
end
"""
)

# ARGV[3:]: the caller's cached stamp, and 1 for a use. Returns the records that it lacks.
LOAD = (
    _UNLESS_LOST
    + """
-- A Redis that is full or cannot save can still be read. A replica cannot: it may be behind.
local touch = ARGV[4] == '1' and redis.pcall('ZADD', KEYS[3], 'XX', now, ARGV[1])
if type(touch) == 'table' and string.find(touch.err, 'READONLY') then return touch end
if not stamp then return {'unknown'} end
local missing = chain - (redis.call('HGET', KEYS[1], 'at:' .. ARGV[3]) or 0)
local records = missing > 0 and redis.call('LRANGE', KEYS[2], -missing, -1) or {}
return {'ok', version, chain, tonumber(head[4]), records}
"""
)

HISTORY = _UNLESS_LOST + "return {'ok', stamp and redis.call('LRANGE', KEYS[2], 0, -1) or {}}"

# ARGV[3:]: the expected stamp or nothing, the new stamp, the record, the cap on the log's size.
COMMIT = (
    _UNLESS_LOST
    + """
local function is_full(record) return string.byte(record, 13) == 1 end
if (stamp or '') ~= ARGV[3] then return {'outdated'} end
local record, cap = ARGV[5], tonumber(ARGV[6])
local count = redis.call('RPUSH', KEYS[2], record)
local bytes = (redis.call('HGET', KEYS[1], 'bytes') or 0) + #record
local chain_bytes = (head[4] or 0) + #record
if not stamp then redis.call('LTRIM', KEYS[2], -1, -1) end
if is_full(record) then
    chain, chain_bytes = 0, 0
    redis.call('DEL', KEYS[1])
    if bytes > cap then
        while count > 1
            and (bytes - #record > cap / 2 or not is_full(redis.call('LINDEX', KEYS[2], 0))) do
            bytes, count = bytes - #redis.call('LPOP', KEYS[2]), count - 1
        end
    end
end
version, chain = math.max(version + 1, now), chain + 1
redis.call('HSET', KEYS[1], 'stamp', ARGV[4], 'version', version, 'chain', chain,
    'chain_bytes', chain_bytes, 'bytes', bytes, 'at:' .. ARGV[4], chain)
redis.call('ZADD', KEYS[3], now, ARGV[1])
return {'ok', version, chain, chain_bytes}
"""
)

# KEYS: head, log, used, uploads, uploaders, pages. ARGV: member, how many seconds to remember it.
# Returns the uploads. The version stays for a while, to tell a deletion from a loss.
DELETE = (
    _NOW
    + """
local version = redis.call('HGET', KEYS[1], 'version') or 0
local uploads = redis.call('HVALS', KEYS[4])
redis.call('UNLINK', KEYS[1], KEYS[2], KEYS[4], KEYS[6])
redis.call('ZREM', KEYS[3], ARGV[1])
redis.call('SREM', KEYS[5], ARGV[1])
redis.call('HSET', KEYS[1], 'version', math.max(version + 1, now))
redis.call('EXPIRE', KEYS[1], ARGV[2])
return uploads
"""
)

# KEYS: blob. ARGV: the chunk's number, its bytes, the seconds after which it counts as abandoned.
ADD_CHUNK = """
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[3])
"""

# KEYS: blob. ARGV: 1 or -1. Returns whether the blob was still there.
COUNT_HOLDERS = """
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
redis.call('PERSIST', KEYS[1])
if redis.call('HINCRBY', KEYS[1], 'holders', ARGV[1]) <= 0 then redis.call('UNLINK', KEYS[1]) end
return 1
"""

# KEYS: uploads, uploaders. ARGV: member, then names and entries. Returns the replaced entries.
LINK_UPLOAD = """
local replaced = {}
for at = 2, #ARGV, 2 do
    replaced[#replaced + 1] = redis.call('HGET', KEYS[1], ARGV[at]) or nil
    redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 1])
end
redis.call('SADD', KEYS[2], ARGV[1])
return replaced
"""

TAKE_NOTE = """
local value = redis.call('HGET', KEYS[1], ARGV[1])
redis.call('HDEL', KEYS[1], ARGV[1])
return value
"""

# ARGV: the event, how many to keep.
ADD_EVENT = """
redis.call('RPUSH', KEYS[1], ARGV[1])
redis.call('LTRIM', KEYS[1], -ARGV[2], -1)
"""

# A page's field is "<rank> <end of its lease> <epoch>". The rank is twice the turn, and one more
# if quiet. Only a mark that outlasts its lease has an epoch.
_MARKS = (
    _NOW
    + """
local marks, fields = {}, redis.call('HGETALL', KEYS[1])
for at = 1, #fields, 2 do
    local rank, lease_end, epoch = string.match(fields[at + 1], '(%S+) (%S+) ?(%S*)')
    if tonumber(lease_end) > now or epoch ~= '' then
        marks[fields[at]] = {rank = tonumber(rank), lease_end = tonumber(lease_end), epoch = epoch}
    else
        redis.pcall('HDEL', KEYS[1], fields[at])
    end
end
"""
)

# ARGV: page, rank, the lease in ms, the epoch.
MARK_PAGE = (
    _MARKS
    + """
if marks[ARGV[1]] and marks[ARGV[1]].rank > tonumber(ARGV[2]) then return end
local latest = now + ARGV[3]
redis.call('HSET', KEYS[1], ARGV[1], string.format('%s %.0f %s', ARGV[2], latest, ARGV[4]))
marks[ARGV[1]] = {lease_end = latest, epoch = ARGV[4]}
for _, mark in pairs(marks) do
    if mark.epoch ~= '' then return redis.call('PERSIST', KEYS[1]) end
    latest = math.max(latest, mark.lease_end)
end
redis.call('PEXPIRE', KEYS[1], latest - now)
"""
)

BUSY_PAGES = (
    _MARKS
    + """
local busy = {}
for page, mark in pairs(marks) do
    if mark.rank % 2 == 0 then
        busy[#busy + 1] = {page, mark.epoch, mark.lease_end > now and 0 or 1}
    end
end
return busy
"""
)
