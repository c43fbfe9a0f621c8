-- What Redis spends on an entry besides its value: a hash field and a sorted-set member.
local ENTRY_OVERHEAD_BYTES = 200

-- Removes entries from one tenant's memory, and gives their number.
local function forget(memory, names)
  for _, name in ipairs(names) do
    redis.call('ZREM', memory .. ':lapsing', name)
    if redis.call('ZREM', memory .. ':used', name) == 1 then
      redis.call('DECRBY', memory .. ':bytes', redis.call('HSTRLEN', memory .. ':entries', name) + ENTRY_OVERHEAD_BYTES)
    end
    redis.call('HDEL', memory .. ':entries', name)
  end
  return #names
end
