--[[
  Describes a provider's line for the metrics: the parts waiting, the requests with and without a slot, the longest
  wait for a turn in milliseconds, and whether the provider is paused or down.
  Keys: the provider's, and those of the jobs in its line.
  Arguments: the provider.
]]
--@include provider.lua

local provider = openProvider(ARGV[1])
local first, beyond = '[' .. ARGV[1] .. ' ', '(' .. ARGV[1] .. '!'
local waiting, oldestTurn = 0, math.huge
for _, tenant in ipairs(redis.call('ZRANGE', provider.tenants, 0, -1)) do
  local jobs = redis.call('ZRANGE', provider.jobs .. tenant, 0, -1, 'WITHSCORES')
  for index = 1, #jobs, 2 do
    local job = openJob(tenant, jobs[index])
    local count = isActive(field(job, 'status')) and redis.call('ZLEXCOUNT', job.waiting, first, beyond) or 0
    waiting = waiting + count
    if count > 0 then oldestTurn = math.min(oldestTurn, tonumber(jobs[index + 1])) end
  end
end
local health, active = readHealth(provider), redis.call('SCARD', provider.slots)
local isPaused = health.down == 1 or health.pausedUntil > now()
local delayed = redis.call('ZCARD', provider.requests) - active
return { waiting, active, delayed, math.max(0, now() - oldestTurn / 1000), isPaused and 1 or 0 }
