--[[
  Gives the round in which a tenant's next assembly runs: after its last one, and after the round that is running.
  Keys: the rounds, a sorted set of each tenant's last round, in which '' has the one that is running.
  Arguments: that key, the tenant, the highest round that the queue can order.
]]
local rounds = ARGV[1]
local running, last = unpack(redis.call('ZMSCORE', rounds, '', ARGV[2]))
local round = math.max(tonumber(running or 0), tonumber(last or 0)) + 1
if round > tonumber(ARGV[3]) then
  redis.call('DEL', rounds)
  round = 1
end
redis.call('ZADD', rounds, round, ARGV[2])
return round
