-- Each global function is a state, called whenever an NPC in that state thinks.

function Escapee_Init(self)
  self:SetPauseTime(300)
  self:SetSpeed(0.1)
  self:SetScriptName("Escapee_Go")
end

function Escapee_Go(self)
  local threat = GetCatcher():GetPos()
  if self:IsSeeEnemy(threat) then
    self:RunFromEnemy(threat)
  end
end

-- The long pause is the escapees' head start.
function Catcher_Init(self)
  self:SetPauseTime(3000)
  self:SetSpeed(0.12)
  self:SetScriptName("Catcher_Wait")
end

function Catcher_Wait(self)
  self:SetPauseTime(100)
  self:SetScriptName("Catcher_Go")
end

function Catcher_Go(self)
  local prey = FindNearestNPC(self)
  if not prey then return end
  self:SetWay(prey:GetPos())
  if IsCatch(self, prey) then
    SetCatcher(prey)
    prey:SetScriptName("Catcher_Init")
    self:SetScriptName("Escapee_Init")
  end
end
