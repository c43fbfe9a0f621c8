-- A lease is a list of tokens, whose first holds it and whose others wait. A hash beside it says when each expires.

local function holds(lease, token)
  return redis.call('LINDEX', lease, 0) == token
end

local function leave(lease, token)
  redis.call('LREM', lease, 1, token)
  redis.call('HDEL', lease .. ':leases', token)
end

local function extend(lease, token, durationMs, keysTtlMs)
  redis.call('HSET', lease .. ':leases', token, now() + durationMs)
  redis.call('PEXPIRE', lease, keysTtlMs)
  redis.call('PEXPIRE', lease .. ':leases', keysTtlMs)
end
