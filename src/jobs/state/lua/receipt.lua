--@include job.lua
--@include ../../../redis/lua/once.lua

-- Counts a provider's answer, whatever has become of the jobs that it was for. run/receipt.ts describes the JSON.
local function takeReceipt(json)
  if not json or json == '' then return end
  local receipt = cjson.decode(json)
  if hasRun(receipt.stamp) then return end
  noteRun(receipt.stamp)
  local budget = openBudget(receipt.tenant)
  for _, share in ipairs(receipt.shares) do
    addToLedger(receipt.tenant, share.entry)
    addToMonth(receipt.tenant, share.spent)
    releaseHold(budget, share.part, share.spent)
    local record = share.counters and openJob(receipt.tenant, share.job).record
    if record and redis.call('EXISTS', record) == 1 then
      for counter, amount in pairs(share.counters) do redis.call('HINCRBY', record, counter, amount) end
    end
  end
end
