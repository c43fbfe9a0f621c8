--[[
  The room that all tenants' memories share.

  Under transplice:memory
    :sizes   the prefix of each tenant's memory that holds anything, by its bytes
    :total   the sum of those
]]
local SIZES, TOTAL = 'transplice:memory:sizes', 'transplice:memory:total'

-- Copies a memory's own count, which is the truth, and gives the total.
local function recount(memory)
  local bytes = tonumber(redis.call('GET', memory .. ':bytes') or 0)
  local counted = tonumber(redis.call('ZSCORE', SIZES, memory) or 0)
  if bytes == counted then return tonumber(redis.call('GET', TOTAL) or 0) end
  -- With a removal first, even a full Redis runs this.
  redis.call('ZREM', SIZES, memory)
  if bytes > 0 then redis.call('ZADD', SIZES, bytes, memory) end
  return redis.call('INCRBY', TOTAL, bytes - counted)
end
