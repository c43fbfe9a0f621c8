--[[
  What the translation memory's scripts share. Their first arguments are the tenant's prefix, how long an unused entry
  lives in milliseconds, and the most bytes for all tenants together.

  Under transplice:tenant:<tenant>:memory
    :entries   each entry's encrypted answer, by its name
    :used      the names, by the time of their last use
    :lapsing   the names of entries that end at a set time however they are used, by that time
    :bytes     what the entries take
    :claims    for an entry that a request is now paying for, that request's key and its part
]]
--@include names.lua
--@include sizes.lua
--@include forget.lua

local entries, used, size, claims = ARGV[1] .. ':entries', ARGV[1] .. ':used', ARGV[1] .. ':bytes', ARGV[1] .. ':claims'
local lifeMs, maxBytes, time = tonumber(ARGV[2]), tonumber(ARGV[3]), now()
-- Redis would else print the number anew for each entry.
local score = string.format('%.0f', time)
local lapsing = ARGV[1] .. ':lapsing'

local function keepAlive()
  for _, key in ipairs({ entries, used, size, lapsing }) do redis.call('PEXPIREAT', key, time + lifeMs) end
end

forget(ARGV[1], redis.call('ZRANGEBYSCORE', used, '-inf', time - lifeMs, 'LIMIT', 0, 1000))
