--[[
  Lets a part be sent, if its job's `maxCharacters` and its tenant's budget allow it.
  Keys: the job's record, and the tenant's budget and month.
  Arguments: the tenant, the job's id, a stamp, the part's name, its characters, the job's allowance or '', and for a
  tenant with a budget JSON with its limits, the part's amounts, its request's key and whether the job needs it.
  Gives: 'charged', 'ended', 'over allowance', or 'over budget' and the shortfall.
]]
--@include job.lua
--@include ../../../redis/lua/once.lua

local job = openJob(ARGV[1], ARGV[2])
local stamp, part, characters, allowance = ARGV[3], ARGV[4], tonumber(ARGV[5]), tonumber(ARGV[6])
if hasRun(stamp) then return { 'charged' } end
if not isActive(field(job, 'status')) then return { 'ended' } end
if allowance and number(job, 'charged') + characters > allowance then return { 'over allowance' } end

if ARGV[7] then
  local budget, wish = openBudget(job.tenant), cjson.decode(ARGV[7])
  -- A second opinion must leave the reservation to the parts that it was made for.
  local shortfall = hold(budget, part, wish, wish.isNeeded and field(job, 'reservation') or nil)
  if shortfall then
    -- A retry needs at least this much.
    if wish.isNeeded then redis.call('HSET', job.record, 'unspent', cjson.encode(wish.amounts)) end
    return { 'over budget', refuse(budget, shortfall) }
  end
end
if allowance then redis.call('HINCRBY', job.record, 'charged', characters) end
noteRun(stamp)
return { 'charged' }
